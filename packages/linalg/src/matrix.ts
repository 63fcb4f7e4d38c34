import { range } from "./arrays.js";
import { CsrMatrix, rowOfEntry } from "./csr.js";
import { DenseMatrix, zeros } from "./dense.js";
import { counted, describe, isList, isRecord, SvmError } from "./errors.js";
import { badEntry } from "./shape.js";

/** Dense or sparse. Every algorithm takes both. */
export type Matrix = DenseMatrix | CsrMatrix;

/** A matrix, or an array of rows that are arrays or typed arrays. */
export type MatrixLike = Matrix | readonly ArrayLike<number>[];

/** Checks numeric input: returns a matrix of finite numbers, or says which entry is not one. */
export function toMatrix(input: MatrixLike, name: string = "X"): Matrix {
  if (Array.isArray(input)) return fromRows(input, name);
  // By fields and not by class: a matrix that was sent to a worker has lost its class, and its arrays may have changed.
  if (isRecord(input) && "indptr" in input) {
    const { rows, cols, indptr, indices, values } = input as unknown as CsrMatrix;
    const matrix = new CsrMatrix(rows, cols, indptr, indices, values);
    const at = firstNonFinite(matrix.values);
    if (at >= 0) throw badEntry(name, rowOfEntry(matrix.indptr, at), matrix.indices[at], matrix.values[at]);
    return matrix;
  }
  if (isRecord(input) && "cols" in input) {
    const { rows, cols, data } = input as unknown as DenseMatrix;
    const matrix = new DenseMatrix(rows, cols, data);
    const at = firstNonFinite(matrix.data);
    if (at >= 0) throw badEntry(name, Math.floor(at / cols), at % cols, matrix.data[at]);
    return matrix;
  }
  throw new SvmError(
    "INVALID_DATA",
    `${name} must be an array of rows, a DenseMatrix or a CsrMatrix, got ${describe(input)}.`,
  );
}

/** Values for each call of a loop. The engine compiles a function better than a loop that is already running. */
const RUN = 4095;

/** The position of the first NaN or infinity, or −1. */
export function firstNonFinite(values: Float64Array): number {
  // The engine's own searches are done with a short array before a loop would have been compiled.
  if (values.length < 2 ** 19 && !values.includes(NaN) && !values.includes(Infinity) && !values.includes(-Infinity))
    return -1;
  for (let start = 0; start < values.length; start += RUN) {
    const run = values.subarray(start, start + RUN);
    if (!isAllFinite(run)) return start + run.findIndex((value) => !Number.isFinite(value));
  }
  return -1;
}

/** Zero times a number is zero, unless that is NaN or infinite. Four sums, so that none waits for the one before. */
function isAllFinite(values: Float64Array): boolean {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  let at = 0;
  for (; at + 3 < values.length; at += 4) {
    a += values[at] * 0;
    b += values[at + 1] * 0;
    c += values[at + 2] * 0;
    d += values[at + 3] * 0;
  }
  for (; at < values.length; at++) a += values[at] * 0;
  return a + b + c + d === 0;
}

function fromRows(rows: readonly unknown[], name: string): DenseMatrix {
  const cols = isList(rows[0]) ? rows[0].length : 0;
  const matrix = zeros(rows.length, cols);
  const { data } = matrix;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    if (!isList(row)) {
      const remedy = typeof row === "number" ? " Write one sample as [[1, 2]], and one column as [[1], [2]]." : "";
      throw new SvmError(
        "INVALID_DATA",
        `${name}, row ${i}: expected an array of numbers, got ${describe(row)}.${remedy}`,
      );
    }
    if (row.length !== cols) {
      const found = counted(row.length, "value");
      throw new SvmError("SHAPE_MISMATCH", `${name}, row ${i} has ${found}, expected ${cols} as in row 0.`);
    }
    for (let j = 0; j < cols; j++) {
      const value = row[j];
      if (typeof value !== "number" || !Number.isFinite(value)) throw badEntry(name, i, j, value);
      data[i * cols + j] = value;
    }
  }
  return matrix;
}

/** Receives a row's stored entries: `values[k]` is in column `columns[k]`, and the columns rise. */
export type RowVisitor = (row: number, columns: Int32Array, values: Float64Array) => void;

/** Visits the given rows, or all, of a dense or sparse matrix without copying them. A dense row stores its zeros too. */
export function forEachRow(matrix: Matrix, visit: RowVisitor, rows: Int32Array = range(matrix.rows)): void {
  if (matrix instanceof CsrMatrix) {
    const { indptr, indices, values } = matrix;
    for (const row of rows) {
      visit(row, indices.subarray(indptr[row], indptr[row + 1]), values.subarray(indptr[row], indptr[row + 1]));
    }
  } else {
    const { cols, data } = matrix;
    const columns = range(cols);
    for (const row of rows) visit(row, columns, data.subarray(row * cols, (row + 1) * cols));
  }
}

/** The matrix's own array of values, not a copy: all entries if it is dense, and the stored ones if it is sparse. */
export function storedValues(matrix: Matrix): Float64Array {
  return matrix instanceof CsrMatrix ? matrix.values : matrix.data;
}

/** A dense copy of a sparse matrix. A dense matrix is returned as it is. */
export function toDense(matrix: Matrix): DenseMatrix {
  return matrix instanceof CsrMatrix ? matrix.toDense() : matrix;
}
