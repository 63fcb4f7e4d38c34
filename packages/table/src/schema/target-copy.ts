import { spaced } from "../cells/names.js";
import { textOf } from "../cells/values.js";
import { inferTask } from "./target.js";
import { isSorted } from "./time-order.js";

/** Two columns of fewer rows may match by chance, or be a toy. */
const FEWEST_ROWS_OF_COPY = 30;

/**
 * Whether a column is the target under other names: each of its values goes with one of the target's, and the reverse.
 * Any two measurements would pass that, so for a quantity the values must be the same, or the name must hold the target's.
 */
export function isTargetCopy(name: string, cells: readonly unknown[], target: string, y: readonly unknown[]): boolean {
  const labelOf = new Map<unknown, unknown>();
  const cellOf = new Map<unknown, unknown>();
  let count = 0;
  for (const [row, cell] of cells.entries()) {
    const label = y[row];
    if ((label ?? "") === "" || (cell ?? "") === "") continue;
    if ((labelOf.get(cell) ?? label) !== label || (cellOf.get(label) ?? cell) !== cell) return false;
    labelOf.set(cell, label);
    cellOf.set(label, cell);
    count++;
  }
  if (count < FEWEST_ROWS_OF_COPY || labelOf.size < 2 || 2 * count < cells.length) return false;
  const pairs = [...labelOf];
  if (pairs.every(([cell, label]) => textOf(cell) === textOf(label))) return true;
  if (pairs.some(([cell, label]) => typeof cell !== "number" || typeof label !== "number"))
    return 2 * pairs.length <= count;
  if (inferTask(y) === "classification") return true;
  const labels = pairs.sort(([a], [b]) => Number(a) - Number(b)).map(([, label]) => Number(label));
  const wordsOf = (text: string): string[] => spaced(text).split(/[^\p{L}\d]+/u);
  return wordsOf(target).every((word) => wordsOf(name).includes(word)) && isSorted(Float64Array.from(labels));
}
