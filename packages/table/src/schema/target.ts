// Which column is the target, and whether it holds classes or a quantity.

import { checkList } from "@svm/linalg";
import { MissingWords } from "../cells/missing.js";
import { nameMatcher } from "../cells/names.js";
import { isCode } from "../cells/numbers.js";
import { textOf } from "../cells/values.js";
import { columnFinder } from "../columns/rows.js";
import type { NamedRows } from "../columns/table.js";
import { areMessages } from "../types/text.js";

/** Whole numbers are classes if there are no more than this, and each comes up a few times. */
const MAX_NUMBERED_CLASSES = 30;

/**
 * The one that the file declares, or else the only one called target, label, class or y. In a file with no header it is
 * the last, unless that holds messages, whose label comes before them.
 */
export function defaultTarget(
  table: NamedRows & { readonly dialect?: { readonly header?: boolean } },
): string | undefined {
  if (table.target !== undefined) return table.target;
  const columns = table.columns ?? [...new Set(table.rows.flatMap(Object.keys))];
  if (table.dialect?.header === false) return targetByPlace(table.rows, columns);
  const likely = columns.filter((name) => /^(target|label|class|y)$/i.test(name));
  return likely.length === 1 ? likely[0] : undefined;
}

function targetByPlace(rows: NamedRows["rows"], columns: readonly string[]): string | undefined {
  const last = columns.at(-1);
  if (last === undefined) return undefined;
  const words = new MissingWords();
  const valuesOf = (name: string): unknown[] => rows.map((row) => row[name]).filter((cell) => !lacksLabel(cell, words));
  const cells = valuesOf(last);
  const distinct = new Set(cells).size;
  // Beside features, phrases that repeat are the names of classes.
  const seldomRepeat = 2 * distinct > cells.length;
  if (!(seldomRepeat || columns.length === 2) || !areMessages(cells)) return last;
  const label = columns.find((name) => {
    const count = new Set(valuesOf(name)).size;
    return count > 1 && 2 * count <= distinct;
  });
  return label ?? (distinct > MAX_NUMBERED_CLASSES && seldomRepeat ? undefined : last);
}

/**
 * The columns that a target stands for: one, or with "a,b,c" a column for each label. A name may itself hold commas.
 * `undefined` if some part names none.
 */
export function targetColumns(columns: readonly string[], target: string): string[] | undefined {
  const match = nameMatcher(columns);
  const [whole] = match([target]).keys();
  if (whole !== undefined) return [whole];
  const found = new Set<string>();
  let parts: string[] = [];
  for (const part of target.split(",")) {
    parts.push(part);
    const [name] = match([parts.join()]).keys();
    if (name === undefined) continue;
    found.add(name);
    parts = [];
  }
  return parts.length === 0 ? [...found] : undefined;
}

/** `targetColumns`, which refuses a name that no column has. */
export function findTargets(columns: readonly string[], target: string): string[] {
  return targetColumns(columns, target) ?? target.split(",").map(columnFinder(columns));
}

export function lacksLabel(label: unknown, words: MissingWords): boolean {
  if (Array.isArray(label)) return false;
  return typeof label === "number" ? Number.isNaN(label) || words.numbers.has(label) : words.has(textOf(label));
}

/** Whether a target looks like classes or like a quantity. Missing values are ignored. */
export function inferTask(y: ArrayLike<unknown>): "classification" | "regression" {
  checkList("y", y);
  const words = new MissingWords();
  const labels = Array.from(y).filter((label) => !lacksLabel(label, words));
  const distinct = new Set(labels).size;
  if (distinct <= 2 || labels.some((label) => typeof label !== "number")) return "classification";
  const areFew = distinct <= MAX_NUMBERED_CLASSES && 2 * distinct <= labels.length;
  return areFew && labels.every(Number.isInteger) ? "classification" : "regression";
}

/** Whether these numbers are labels that have lost their names, as "36 months" does. */
export function areNamedByUnit(values: ArrayLike<unknown>, unit: string = ""): boolean {
  return /^\p{L}+$/u.test(unit) && inferTask(values) === "classification";
}

/** JSON and ARFF give a code that is too long for a number as text. The shorter codes of its column are then text too. */
export function withCodesAsText<Cell>(cells: Cell[]): (Cell | string)[] {
  if (!cells.some((cell) => (typeof cell === "bigint" || typeof cell === "string") && isCode(String(cell))))
    return cells;
  return cells.map((cell) => (typeof cell === "bigint" || Number.isInteger(cell) ? String(cell) : cell));
}
