// The matrix P as the solvers see it.

import { type FloatArray, type Precision, range } from "@svm/linalg";
import { addScaled, type WasmHeap } from "@svm/linalg/internal";
import type { HoldsGradient } from "./backends/resident.js";

/**
 * A symmetric matrix that need never be held whole. A problem may have twice as many variables as it has rows, and its P
 * is then [[M, M], [M, M]]. A list that is passed again has not changed.
 */
export interface SolverMatrix extends Partial<HoldsGradient> {
  readonly size: number;
  readonly precision: Precision;
  /** Needed only where rows are cached. */
  readonly diagonal?: Float64Array;
  /** Where a block can be written with no copy. */
  readonly heap?: WasmHeap;
  /** out[starts[i] + j] = M(rows[i], columns[j]). A back end that answers later returns a promise. */
  block(rows: Int32Array, columns: Int32Array, out: FloatArray, starts: Int32Array): unknown;
  /** out[i] = Σⱼ weights[j] · M(rows[i], columns[j]), and likewise. */
  product(rows: Int32Array, columns: Int32Array, weights: Float64Array, out: Float64Array): unknown;
}

/** A computation that yields whatever its matrix returns, so that its driver can wait for a promise. */
export type Steps<Result> = Generator<unknown, Result, void>;

/** The driver for a matrix that answers at once. */
export function runSteps<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const next = steps.next();
    if (next.done) return next.value;
    if (next.value instanceof Promise) throw new Error("A matrix that answers later needs a driver that waits for it.");
  }
}

/** Gives a promise's value to a computation whose driver waits. */
export function* awaited<Value>(promise: Promise<Value>): Steps<Value> {
  let result: Value | undefined;
  yield promise.then((value) => {
    result = value;
  });
  return result as Value;
}

/** The distinct rows that some variables stand for, and each variable's place among them. */
export function rowsOf(
  size: number,
  variables: Int32Array,
  isDoubled: boolean,
): { rows: Int32Array; places: Int32Array } {
  if (!isDoubled) return { rows: variables, places: range(variables.length) };
  const [rows, places] = [new Int32Array(variables.length), new Int32Array(variables.length)];
  const placeOf = new Int32Array(size).fill(-1);
  let count = 0;
  for (let k = 0; k < variables.length; k++) {
    const row = variables[k] % size;
    if (placeOf[row] < 0) {
      placeOf[row] = count;
      rows[count++] = row;
    }
    places[k] = placeOf[row];
  }
  return { rows: rows.subarray(0, count), places };
}

/** The rows of the matrix whose variables differ between two points, and by how much. */
export function changedRows(
  size: number,
  x: Float64Array,
  before: Float64Array,
): { columns: Int32Array; weights: Float64Array } {
  const [columns, weights] = [new Int32Array(size), new Float64Array(size)];
  const count = listChanges(x, before, columns, weights);
  return { columns: columns.subarray(0, count), weights: weights.subarray(0, count) };
}

function listChanges(x: Float64Array, before: Float64Array, columns: Int32Array, weights: Float64Array): number {
  const size = columns.length;
  let count = 0;
  for (let row = 0; row < size; row++) {
    let change = x[row] - before[row];
    if (x.length > size) change += x[row + size] - before[row + size];
    if (change === 0) continue;
    columns[count] = row;
    weights[count++] = change;
  }
  return count;
}

/** target += P · (x − before), where `before` is 0 unless given. */
export function* addProduct(
  P: SolverMatrix,
  x: Float64Array,
  target: Float64Array,
  before: Float64Array = new Float64Array(x.length),
): Steps<void> {
  const { columns, weights } = changedRows(P.size, x, before);
  if (columns.length === 0) return;
  const totals = new Float64Array(P.size);
  yield P.product(range(P.size), columns, weights, totals);
  for (let start = 0; start < target.length; start += P.size)
    addScaled(target.subarray(start, start + P.size), 1, totals, P.size);
}

/** P on some variables, row after row. */
export function* squareBlock(P: SolverMatrix, variables: Int32Array): Steps<Float64Array> {
  const count = variables.length;
  const rows = variables.map((variable) => variable % P.size);
  const out = new (P.precision === "f32" ? Float32Array : Float64Array)(count * count);
  yield P.block(
    rows,
    rows,
    out,
    range(count).map((k) => k * count),
  );
  return out instanceof Float64Array ? out : new Float64Array(out);
}
