// A cell as a number, a date or a time, read by the CSV reader's own code in the format of its column.

import type { CellFormat } from "@svm/linalg";
import { fitsUnit, isMeasureUnit, type MissingWords, readDate, readMeasure, readNumber } from "@svm/linalg/internal";
import type { MeasuredColumn } from "../table-columns.js";
import { isMissing, isPlain, textOf } from "./cells.js";
import { memoised } from "./memoised.js";
import { readTime } from "./times.js";

export interface Reading extends CellFormat {
  readonly words: MissingWords;
  /** For a model saved without formats, text that JavaScript takes for a number is that number. */
  readonly isPlainFirst?: boolean;
  /** Whether the column's values could be shares, so that 12% may stand for 0.12. */
  readonly takesPercent?: boolean;
}

const ISO_DATE = /^(\d{4}-\d\d(?:-(\d\d))?)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;
const DAY_MS = 86_400_000;

export function isMissingMeasure(cell: unknown, reading: Reading): boolean {
  const { words, isPlainFirst } = reading;
  if (isMissing(cell, words) || (typeof cell === "string" && words.hasAmongValues(cell.trim()))) return true;
  return !isPlainFirst && words.numbers.size > 0 && words.numbers.has(measure(cell, "number", reading));
}

/** A number, a time's seconds, or a date's days since 1970, in UTC unless it has a zone. NaN if the cell is not of the type, or ambiguous. */
export function measure(cell: unknown, type: MeasuredColumn["type"], reading: Reading): number {
  if (type === "time") return typeof cell === "string" ? readTime(cell.trim(), reading.pairs) : NaN;
  if (type === "number")
    return typeof cell === "string" ? numberOf(cell.trim(), reading) : isPlain(cell) ? Number(cell) : NaN;
  const text = textOf(cell);
  const [, day, dayOfMonth = "1", time = "00:00", zone = "Z"] =
    ISO_DATE.exec(text) ?? ISO_DATE.exec(isoDateOf(text, reading) ?? "") ?? [];
  // Some engines take 30 February for a day in March.
  return new Date(day).getUTCDate() === Number(dayOfMonth) ? Date.parse(`${day}T${time}${zone}`) / DAY_MS : NaN;
}

/** `measure` for the many cells of one column. */
export function measurer(type: MeasuredColumn["type"], reading: Reading): (cell: unknown) => number {
  const ofText = memoised((text) => measure(text, type, reading));
  return (cell) => (typeof cell === "string" ? ofText(cell) : measure(cell, type, reading));
}

function numberOf(text: string, { decimal, unit = "", isPlainFirst, takesPercent }: Reading): number {
  const plain = /[box]/i.test(text) ? NaN : Number(text);
  if (!Number.isNaN(plain) && (isPlainFirst || (decimal !== "," && unit === ""))) return plain;
  const readings = readNumber(text) ?? (unit === "" ? undefined : readMeasure(text));
  if (!readings) return NaN;
  const found = readings.unit;
  // 1,200 could be 1.2, but not in dollars or pounds.
  if (!decimal && text.includes(",") && !Number.isNaN(readings[","]) && !/^[$£]$/.test(found)) return NaN;
  const value = Number.isNaN(readings[decimal ?? "."]) ? plain : readings[decimal ?? "."];
  const isShare = unit === "%" && found === "" && Math.abs(value) <= 1;
  return value === 0 || isShare || fitsUnit(found, unit) || (unit === "" && (found !== "%" || takesPercent))
    ? value
    : NaN;
}

function isoDateOf(text: string, { dateOrder }: Reading): string | undefined {
  const date = readDate(text);
  if (!date) return undefined;
  if (dateOrder) return date[dateOrder];
  return date.dmy && date.mdy && date.dmy !== date.mdy && !date.isDotted ? undefined : (date.dmy ?? date.mdy);
}

/** What a cell of the column must be, for a message. */
export function expectation(type: MeasuredColumn["type"], { decimal, unit, dateOrder, pairs }: CellFormat): string {
  if (type === "time")
    return pairs === "unknown"
      ? "a time such as 45:10 (whether that counts hours or minutes is not known)"
      : "a time of day or a duration, such as 14:05, 1:02:30 or 1h 30min";
  if (type === "date") {
    const other = { dmy: " or 31/01/2024 (day first)", mdy: " or 01/31/2024 (month first)" };
    return `a date such as 2024-01-31${dateOrder ? other[dateOrder] : " (the order of day and month is not known)"}`;
  }
  const inUnit = unit ? `in ${unit}` : "with no unit";
  return `a finite number such as 1234${decimal ?? "."}5, ${inUnit}${decimal ? "" : " (a comma could be either mark)"}`;
}

/** What a column's own text adds to the format that is known. */
export function inferFormat(cells: readonly unknown[], known: Reading): CellFormat {
  if (!cells.some((cell) => typeof cell === "string")) return {};
  const filled = cells.filter((cell) => !isMissingMeasure(cell, known));
  const texts = filled.filter((cell) => typeof cell === "string").map((cell) => cell.trim());
  if (texts.every((text) => !Number.isNaN(Number(text)))) return {};
  const numbers = texts
    .map(memoised((text) => readNumber(text) ?? readMeasure(text)))
    .filter((found) => found !== undefined);
  const dates = texts.map(memoised(readDate)).filter((found) => found !== undefined);
  if (dates.length > numbers.length) {
    const [dmy, mdy] = [dates.some((date) => !date.mdy), dates.some((date) => !date.dmy)];
    return known.dateOrder || dmy === mdy ? {} : { dateOrder: dmy ? "dmy" : "mdy" };
  }
  const points = numbers.filter((readings) => Number.isNaN(readings[","])).length;
  const commas = numbers.filter((readings) => Number.isNaN(readings["."])).length;
  // One mistyped 1,5 must not multiply a column of 1.234 by a thousand.
  const isComma = points === 0 && commas > 0 && commas >= numbers.filter((each) => each[","] > each["."]).length / 20;
  const decimal = isComma ? "," : points > 0 && commas === 0 ? "." : undefined;
  const unit = numbers.find((readings) => readings.unit !== "")?.unit ?? "";
  const count = numbers.filter((readings) => readings.unit === unit).length;
  const isEverywhere = numbers.length === texts.length && numbers.every((readings) => fitsUnit(readings.unit, unit));
  const isMost = 2 * count > filled.length;
  const holds = isMeasureUnit(unit) ? isMost && isEverywhere : unit === "%" ? isMost : unit !== "";
  return { ...(!known.decimal && decimal && { decimal }), ...(!known.unit && holds && { unit }) };
}
