// A cell that holds a vector, such as an embedding.

import { allocate, CsrMatrix, counted, describe, isList, remedy, SvmError } from "@svm/linalg";
import type { VectorColumn } from "../table-columns.js";
import { scaleToUnitLength } from "../unit-scaling.js";
import { isWordList } from "./cells.js";

const isNumeral = (word: string): boolean => Number.isFinite(Number(word)) && /\d/.test(word);
const toEntry = (word: string): unknown => (isNumeral(word) ? Number(word) : word.trim());

/** An array of numbers or of their text, or text in brackets that starts with a number. */
export function isVector(cell: unknown): boolean {
  if (typeof cell === "string") return /^\s*\[\s*[+-]?\.?\d[^[\]]*\]\s*$/.test(cell);
  return (
    isList(cell) &&
    (typeof cell[0] === "number" ||
      (isWordList(cell) && cell.some((entry) => entry.includes(".")) && cell.every(isNumeral)))
  );
}

/** The entries of an array or of its text. JSON parts them by commas, and NumPy by spaces. */
export function entriesOf(cell: unknown): ArrayLike<unknown> | undefined {
  if (typeof cell !== "string") return isWordList(cell) ? cell.map(toEntry) : isList(cell) ? cell : undefined;
  const text = cell.trim();
  if (!text.startsWith("[") || !text.endsWith("]")) return undefined;
  const inner = text.slice(1, -1).trim();
  const words = inner === "" ? [] : inner.split(inner.includes(",") ? "," : /\s+/);
  return words.map(toEntry);
}

/** Writes a cell's vector to `out`, whose length it must have. */
export function readVector(cell: unknown, out: Float64Array, row: number, name: string): void {
  const refuse = (found: string): SvmError =>
    new SvmError(
      "INVALID_DATA",
      `X, row ${row}, column ${describe(name)}: expected a vector of ${counted(out.length, "finite number")}, ${found}.`,
      { row, column: name, remedies: [remedy("Correct it"), remedy("Train without the column", "ignore", [name])] },
    );
  const entries = entriesOf(cell);
  if (!entries) throw refuse(`got ${describe(cell)}`);
  for (let k = 0; k < entries.length; k++) {
    const entry = entries[k];
    if (entry === "...") throw refuse('but it was shortened with "..." when it was printed. Save it whole, as JSON');
    if (!Number.isFinite(entry)) throw refuse(`but entry ${k} is ${describe(entry)}`);
    out[k] = entry as number;
  }
  if (entries.length !== out.length) throw refuse(`got ${entries.length}`);
}

/** A missing cell is `null`. */
export function encodeVectors(cells: readonly unknown[], { name, fill, unitLength }: VectorColumn): CsrMatrix {
  const { length } = fill;
  const values = allocate(cells.length * length, `Encoding ${cells.length} vectors`);
  const indices = new Int32Array(values.length);
  for (let row = 0; row < cells.length; row++) {
    const vector = values.subarray(row * length, (row + 1) * length);
    if (cells[row] === null) vector.set(fill);
    else readVector(cells[row], vector, row, name);
    if (unitLength) scaleToUnitLength(vector);
    for (let k = 0; k < length; k++) indices[row * length + k] = k;
  }
  const indptr = new Int32Array(cells.length + 1).map((_, row) => row * length);
  return new CsrMatrix(cells.length, length, indptr, indices, values);
}
