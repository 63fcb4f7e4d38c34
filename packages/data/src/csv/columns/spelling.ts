// Chooses the decimal mark and the order of day and month. In order of priority: the option, the column's cells, its
// known format, the other columns, and the usual convention.

import { type CellFormat, type DateOrder, type Decimal, describe, type Remedy, remedy } from "@svm/linalg";
import { readDate, readMeasure, readNumber } from "@svm/linalg/internal";
import type { CsvOptions } from "../options.js";
import type { Survey, Tally } from "./survey.js";

export interface FileEvidence {
  readonly separator: string;
  readonly decimal?: Decimal;
  readonly dateOrder?: DateOrder;
}

/** The reader's options, and what they say of one column. */
export interface ColumnOptions extends CsvOptions {
  /** Whether the caller asked for numbers. */
  readonly isForced: boolean;
  readonly format: CellFormat;
}

export interface Ambiguity {
  readonly code: string;
  readonly line: number;
  readonly cause: string;
  readonly remedies?: readonly Remedy[];
}

export interface Choice<Value> {
  readonly value: Value;
  readonly ambiguity?: Ambiguity;
}

function majority<Value extends string>(votes: Readonly<Record<Value, Tally>>): Value | undefined {
  const [first, second] = Object.keys(votes) as Value[];
  if (votes[first].count + votes[second].count === 0) return undefined;
  return votes[first].count >= votes[second].count ? first : second;
}

function unanimous<Value>(votes: readonly (Value | undefined)[]): Value | undefined {
  const cast = new Set(votes.filter((vote) => vote !== undefined));
  return cast.size === 1 ? [...cast][0] : undefined;
}

export function fileEvidence(surveys: readonly Survey[], separator: string): FileEvidence {
  const mostly = (kind: "numbers" | "dates"): Survey[] => surveys.filter((survey) => 2 * survey[kind] > survey.filled);
  return {
    separator,
    decimal: unanimous(mostly("numbers").map((survey) => majority(survey.onlyWith))),
    dateOrder: unanimous(mostly("dates").map((survey) => majority(survey.onlyIn))),
  };
}

export function chooseDecimal(survey: Survey, file: FileEvidence, options: ColumnOptions): Choice<Decimal> {
  if (options.decimal) return { value: options.decimal };
  const { ".": points, ",": commas } = survey.unsureWith;
  const own = majority(survey.onlyWith);
  if (own) {
    // One mistyped "1,5" must not multiply a column of 1.234 by a thousand without a warning.
    const grouped = own === "." ? commas : points;
    const isThin = survey.onlyWith[own].count * 20 < grouped.count;
    const isContested = grouped.count > 0 && survey.onlyWith[own === "." ? "," : "."].count > 0;
    const isOdd = own === "," && file.separator === "," && grouped.count > survey.onlyWith[own].count;
    return isThin || isContested || isOdd ? ambiguousDecimal(own, grouped) : { value: own };
  }
  if (options.format.decimal) return { value: options.format.decimal };
  if (file.decimal) {
    // In a comma-separated file, a quoted "1,2" may be a list, which is weak evidence against a decimal point.
    const isWeak = file.decimal === "," && file.separator === "," && points.count > 0;
    return isWeak ? ambiguousDecimal(",", points) : { value: file.decimal };
  }
  if (commas.count > 0) return ambiguousDecimal(file.separator === ";" ? "," : ".", commas);
  const looksGrouped = file.separator !== "," && points.count >= 3 && survey.wholes.count > 0;
  return points.count > 0 && (file.separator === ";" || looksGrouped) ? ambiguousDecimal(".", points) : { value: "." };
}

function ambiguousDecimal(value: Decimal, { cell, line }: Tally): Choice<Decimal> {
  const other = value === "." ? "," : ".";
  const readings = readNumber(cell) ?? readMeasure(cell);
  const cause = `${describe(cell)} was read as ${readings?.[value]}, but the file does not show which decimal mark it uses.`;
  const remedies = [remedy(`If it is ${readings?.[other]}, say so`, "decimal", other)];
  return { value, ambiguity: { code: "AMBIGUOUS_NUMBER", line, cause, remedies } };
}

export function chooseDateOrder(survey: Survey, file: FileEvidence, options: ColumnOptions): Choice<DateOrder> {
  const known =
    options.dateOrder ??
    majority(survey.onlyIn) ??
    options.format.dateOrder ??
    (survey.areDatesDotted ? "dmy" : file.dateOrder);
  if (known) return { value: known };
  const isEuropean = file.separator === ";" || (options.decimal ?? file.decimal) === ",";
  const [value, other] = isEuropean ? (["dmy", "mdy"] as const) : (["mdy", "dmy"] as const);
  const { cell, line } = survey.unsureDates;
  const readings = readDate(cell);
  const cause = `${describe(cell)} was read as ${readings?.[value]}, but the file does not show whether the day or the month comes first.`;
  const remedies = [remedy(`If it is ${readings?.[other]}, say so`, "dateOrder", other)];
  return { value, ambiguity: { code: "AMBIGUOUS_DATE", line, cause, remedies } };
}

/** The column's unit, and the tallies of the cells that go against it. */
export function chooseUnit(survey: Survey): { unit: string; misfits: Tally[] } {
  const ranked = [...survey.units].sort(([, a], [, b]) => b.count - a.count);
  const [unit, tally] = ranked[0] ?? [];
  // 12 means the same as $12, but not the same as 12%.
  const holds = tally !== undefined && (unit !== "%" || 2 * tally.count >= survey.numbers);
  return { unit: holds ? unit : "", misfits: ranked.slice(holds ? 1 : 0).map(([, misfit]) => misfit) };
}
