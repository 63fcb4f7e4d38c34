import { memoised } from "../cells/memoised.js";
import { spaced } from "../cells/names.js";
import { textOf, wordOf } from "../cells/values.js";
import { inferTask } from "./target.js";

/** Two columns of fewer rows may match by chance, or be a toy. */
const FEWEST_ROWS_OF_COPY = 30;

/**
 * Whether a column is the target under other names: each of its values goes with one of the target's, and the reverse.
 * Any two measurements would pass that, so for a quantity the values must be the same, or the name must hold the target's.
 */
export function isTargetCopy(name: string, cells: readonly unknown[], target: string, y: readonly unknown[]): boolean {
  const wordsOf = (text: string): string[] => spaced(text).split(/[^\p{L}\d]+/u);
  const isNamedAfter = wordsOf(target).every((word) => wordsOf(name).includes(word));
  if (isNamedAfter && inferTask(y) === "regression" && movesWith(cells, y)) return true;
  const pairs = matchedValues(cells, y);
  if (!pairs) return false;
  if (pairs.every(([cell, label]) => textOf(cell) === textOf(label))) return true;
  if (pairs.some(([cell, label]) => typeof cell !== "number" || typeof label !== "number"))
    return 2 * pairs.length <= cells.filter(isFilled).length;
  return inferTask(y) === "classification";
}

/** Whether a column is filled in for all the rows of one of two classes and for no others, as a reason for leaving is. */
export function isFilledForOneClass(cells: readonly unknown[], y: readonly unknown[]): boolean {
  return !cells.every(isFilled) && matchedValues(cells.map(isFilled), y) !== undefined;
}

function isFilled(cell: unknown): boolean {
  return (cell ?? "") !== "";
}

function areEnough(count: number, rows: number): boolean {
  return count >= FEWEST_ROWS_OF_COPY && 2 * count >= rows;
}

/** Each value with its label, if they match one to one. Letter case does not count. */
function matchedValues(cells: readonly unknown[], y: readonly unknown[]): [unknown, unknown][] | undefined {
  const word = memoised(wordOf);
  const plain = (value: unknown): unknown => (typeof value === "string" ? word(value) : value);
  const labelOf = new Map<unknown, unknown>();
  const cellOf = new Map<unknown, unknown>();
  let count = 0;
  for (const row of cells.keys()) {
    if (!isFilled(y[row]) || !isFilled(cells[row])) continue;
    const cell = plain(cells[row]);
    const label = plain(y[row]);
    if ((labelOf.get(cell) ?? label) !== label || (cellOf.get(label) ?? cell) !== cell) return undefined;
    labelOf.set(cell, label);
    cellOf.set(label, cell);
    count++;
  }
  return labelOf.size > 1 && areEnough(count, cells.length) ? [...labelOf] : undefined;
}

/** Whether the numbers only rise, or only fall, as the target rises. So do its logarithm and other units, however rounded. */
function movesWith(cells: readonly unknown[], y: readonly unknown[]): boolean {
  const rows = [...cells.keys()].filter((row) => Number.isFinite(cells[row]) && Number.isFinite(y[row]));
  const gap = (values: readonly unknown[], a: number, b: number): number => Number(values[a]) - Number(values[b]);
  const follows = (sign: number): boolean =>
    rows
      .sort((a, b) => gap(y, a, b) || sign * gap(cells, a, b))
      .every((row, k) => k === 0 || sign * gap(cells, row, rows[k - 1]) >= 0);
  return areEnough(rows.length, cells.length) && [1, -1].some(follows);
}
