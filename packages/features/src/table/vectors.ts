import { allocate, CsrMatrix, counted, remedy } from "@svm/linalg";
import { badCell } from "@svm/table/internal";
import type { VectorColumn } from "../table-columns.js";
import { scaleToUnitLength } from "../unit-scaling.js";

export function checkLength(vector: ArrayLike<number>, length: number, row: number, name: string): void {
  if (vector.length === length) return;
  const problem = `expected a vector of ${counted(length, "finite number")}, got ${vector.length}`;
  throw badCell(row, name, problem, remedy("Correct it"), remedy("Train without the column", "ignore", [name]));
}

export function encodeVectors(
  vectors: readonly (ArrayLike<number> | null)[],
  { name, fill, unitLength }: VectorColumn,
): CsrMatrix {
  const { length } = fill;
  const values = allocate(vectors.length * length, `Encoding ${vectors.length} vectors`);
  const indices = new Int32Array(values.length);
  for (let row = 0; row < vectors.length; row++) {
    const vector = vectors[row] ?? fill;
    checkLength(vector, length, row, name);
    values.set(vector, row * length);
    if (unitLength) scaleToUnitLength(values.subarray(row * length, (row + 1) * length));
    for (let k = 0; k < length; k++) indices[row * length + k] = k;
  }
  const indptr = new Int32Array(vectors.length + 1).map((_, row) => row * length);
  return new CsrMatrix(vectors.length, length, indptr, indices, values);
}
