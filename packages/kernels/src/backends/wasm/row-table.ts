// Encoded rows in WebAssembly memory. They are transformed and encoded a batch at a time, so only this copy is whole.

import { type FloatArray, type Precision, range } from "@svm/linalg";
import type { WasmHeap } from "@svm/linalg/internal";
import type { PackRequest } from "../backend.js";
import { type EncodedRows, type Encoding, encodingsFor } from "./encodings.js";

/** CSR arrays, and a list of the rows that one call is about. Dense rows store every column, and share their indices. */
export interface RowTable {
  readonly indptr: Int32Array;
  readonly indices: Int32Array;
  readonly values: FloatArray;
  readonly norms: FloatArray;
  readonly list: Int32Array;
}

export interface RowFormat {
  readonly encoding: Encoding;
  readonly isDense: boolean;
}

export interface TableShape {
  readonly precision: Precision;
  readonly rows: number;
  readonly values: number;
  readonly indices: number;
  readonly listLength: number;
}

/** Values that are transformed at one time. */
export const BATCH_VALUES: number = 2 ** 18;
const SAMPLE_ROWS = 24;
/** From this share of stored values on, the zeros cost less than the indices. */
const DENSE = 0.7;

/** The formats to try, in order. */
export function formatsFor(request: PackRequest): RowFormat[] {
  const { transform, X, rows } = request;
  const count = Math.min(rows.length, SAMPLE_ROWS);
  const sample = transform.apply(
    X,
    range(count).map((k) => rows[Math.floor((k * rows.length) / count)]),
  );
  return encodingsFor(request, sample).map((encoding) => {
    const stored = encoding.name === "int16" ? encoding.encode(sample).values.length : sample.values.length;
    return { encoding, isDense: encoding.name !== "factors" && stored > DENSE * count * (encoding.cols - 1) };
  });
}

/** The room that `rows` rows take, which have up to `stored` values before they are encoded. */
export function sizesOf(
  { encoding, isDense }: RowFormat,
  rows: number,
  stored: number,
): Pick<TableShape, "values" | "indices"> {
  return isDense ? { values: rows * encoding.cols, indices: encoding.cols } : { values: stored, indices: stored };
}

export function tableBytes({ precision, rows, values, indices, listLength }: TableShape): number {
  return (precision === "f32" ? 4 : 8) * (values + rows) + 4 * (rows + indices + listLength) + 1024;
}

export function allocateTable(heap: WasmHeap, { precision, rows, values, indices, listLength }: TableShape): RowTable {
  return heap.allocate({
    indptr: ["i32", rows + 1],
    indices: ["i32", indices],
    values: [precision, values],
    norms: [precision, rows],
    list: ["i32", listLength],
  }).arrays;
}

/** Writes the rows as the table's rows from `first` on. */
export function writeRows(table: RowTable, { encoding, isDense }: RowFormat, first: number, rows: EncodedRows): void {
  const { indptr, indices, values, norms } = rows;
  const { buffer, byteOffset, length } = table.values;
  // Whole numbers in a float's bits must not pass through a number, which could change them.
  const target = values instanceof Int32Array ? new Int32Array(buffer, byteOffset, length) : table.values;
  const { cols } = encoding;
  if (first === 0) table.indptr[0] = 0;
  const start = table.indptr[first];
  table.norms.set(norms, first);
  for (let k = 1; k < indptr.length; k++) table.indptr[first + k] = start + (isDense ? k * cols : indptr[k]);
  if (isDense) {
    if (first === 0) table.indices.set(range(cols));
    target.fill(0, start, start + norms.length * cols);
    for (let k = 0; k < norms.length; k++) scatter(indices, values, indptr[k], indptr[k + 1], target, start + k * cols);
  } else {
    table.indices.set(indices, start);
    target.set(values, start);
  }
}

function scatter(
  indices: Int32Array,
  values: EncodedRows["values"],
  start: number,
  end: number,
  target: EncodedRows["values"],
  offset: number,
): void {
  for (let at = start; at < end; at++) target[offset + indices[at]] = values[at];
}

/** Fills the table with the request's rows, and returns their norms. Nothing is returned if the format cannot hold one of them. */
export function fillTable(
  table: RowTable,
  format: RowFormat,
  { transform, X, rows }: PackRequest,
  storedBound: number,
): Float64Array | undefined {
  const norms = new Float64Array(rows.length);
  const batchSize = Math.ceil((BATCH_VALUES * rows.length) / (storedBound + 1));
  for (let first = 0; first < rows.length; first += batchSize) {
    const batch = transform.apply(X, rows.subarray(first, first + batchSize));
    const encoded = format.encoding.admits(batch) ? format.encoding.encode(batch) : undefined;
    if (!encoded || encoded.misfits.length > 0) return undefined;
    writeRows(table, format, first, encoded);
    norms.set(batch.norms, first);
  }
  return norms;
}
