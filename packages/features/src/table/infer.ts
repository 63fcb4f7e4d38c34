// What a column is, judged from its name and the values that it has.

import { remedy } from "@svm/linalg";
import type { IgnoredColumn, TableColumn } from "../table-columns.js";
import { badCell, isPlain, isWordList, textOf, wordOf } from "./cells.js";
import { expectation, measurer, type Reading } from "./measure.js";
import { memoised } from "./memoised.js";
import { isProse } from "./prose.js";
import { isVector } from "./vectors.js";

export type ValueType = Exclude<TableColumn["type"], "ignore">;

/** A column's values that are not missing, and the rows that they are in. */
export interface ColumnValues {
  readonly name: string;
  readonly cells: readonly unknown[];
  readonly rows: readonly number[];
  readonly reading: Reading;
}

/** A column of numbers may have up to this share of words, which count as typing errors. */
const STRAY_SHARE = 0.05;
/** A column with more distinct values than this holds measurements or names, not categories. */
const MANY = 20;

export function inferType({ name, cells, rows, reading }: ColumnValues): ValueType {
  if (2 * cells.filter(isVector).length > cells.length) return "vector";
  if (cells.every(isWordList)) return "text";
  // A code such as 02134, or a number too long for float64, is not a quantity.
  const isCode = (cell: unknown): boolean => typeof cell === "string" && /^\s*(0\d+|\d{17,})\s*$/.test(cell);
  const strange = cells.findIndex((cell) => !isPlain(cell) && !(cell instanceof Date));
  if (strange >= 0)
    throw badCell(
      rows[strange],
      name,
      cells[strange],
      "a number, text, a date or an array of numbers",
      remedy("Flatten it"),
      remedy("Leave the column out", "ignore", [name]),
    );
  if (cells.every((cell) => typeof cell === "boolean")) return "category";
  // Alone, 500m is as likely to be metres as minutes.
  const mayBeTimes = cells.some(
    (cell) => typeof cell === "string" && /\d:\d|\d ?([dhs]|min|[ap]\.?m)|^\s*P/i.test(cell),
  );
  for (const type of cells.some(isCode) ? [] : (["number", "date", "time"] as const)) {
    if (type === "time" && !mayBeTimes) break;
    const valueIn = measurer(type, reading);
    const isStray = (cell: unknown): boolean => !Number.isFinite(valueIn(cell));
    const strays = cells.filter(isStray);
    if (strays.length === 0) return type;
    if (2 * strays.length >= cells.length) continue;
    const isOneWordForMissing = new Set(strays).size <= 3 && new Set(cells).size > MANY;
    if (strays.length > Math.max(STRAY_SHARE * cells.length, 1) && !isOneWordForMissing) continue;
    throw badCell(
      rows[cells.findIndex(isStray)],
      name,
      strays[0],
      `${expectation(type, reading)}, like most of the column`,
      remedy("Correct it"),
      remedy("If it means no value, list it as missing", "missing"),
      remedy("To keep it, make the column categories", "types"),
    );
  }
  return isProse(name, cells) ? "text" : "category";
}

/** Why a column should be left out, or `undefined` if it is useful. */
export function reasonToIgnore(
  { name, cells, reading }: ColumnValues,
  type: ValueType,
  missing: number,
  isUnnamed: boolean,
): IgnoredColumn["reason"] | undefined {
  if (cells.length === 0) return "empty";
  if (type === "vector") return undefined;
  if (type === "text") return cells.some((cell) => textOf(cell) !== "") ? undefined : "empty";
  const values: unknown[] =
    type === "category" ? cells.map(textOf).map(memoised(wordOf)) : cells.map(measurer(type, reading));
  const isQuantity = type !== "category" && (type !== "number" || !values.every(Number.isInteger));
  if (isQuantity)
    return values.every((value) => Object.is(value, values[0]) || value === values[0]) ? "constant" : undefined;
  const distinct = new Set(values).size;
  // A column of "x" or nothing is a tick box.
  if (distinct === 1) return type === "category" && missing > 0 ? undefined : "constant";
  const count = cells.length;
  const isUnique = distinct === count;
  if ((isUnnamed || isNamedLikeId(name)) && ((isUnique && count > 3) || distinct > Math.max(MANY, count / 3)))
    return "identifier";
  const isIdentifier =
    type === "category"
      ? (isUnique && count >= MANY / 2) || distinct > Math.max(MANY, count / 2)
      : isUnique && !/year|month|week|day|hour|time|age/i.test(name) && isCounter(values as number[]);
  return isIdentifier ? "identifier" : undefined;
}

function isNamedLikeId(name: string): boolean {
  const words = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase();
  return /(^|[^\p{L}])(id|uuid|key|no|nr|number)\.?$|^(row.?)?(index|idx|id)?$|^(level_0|__index_level_0__|_c0|\.\.\.1)$|^(id|unnamed)($|[^\p{L}])|^#$/u.test(
    words,
  );
}

/** Distinct whole numbers that rise in small steps, or are packed so densely that real measurements would have had repeats. */
function isCounter(values: readonly number[]): boolean {
  const count = values.length;
  const span = values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b));
  const rises = values.every((value, k) => k === 0 || value > values[k - 1]);
  return (
    (rises && count >= (values[0] <= 1 ? MANY : 5 * MANY) && span <= 2 * count) || (!rises && count ** 2 > 30 * span)
  );
}
