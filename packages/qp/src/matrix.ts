// The matrix P as the solvers see it.

import { type FloatArray, type Precision, range } from "@svm/linalg";
import type { WasmHeap } from "@svm/linalg/internal";

/**
 * A symmetric matrix that need never be held whole. A problem may have twice as many variables as it has rows, and its P
 * is then [[M, M], [M, M]]. A list that is passed again has not changed.
 */
export interface SolverMatrix {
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
  }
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

/** target[i] += (P · changes)[i] for each of the variables, or for all. `changes` has an entry for every variable. */
export function* addProduct(
  P: SolverMatrix,
  changes: Float64Array,
  target: Float64Array,
  variables?: Int32Array,
): Steps<void> {
  const { size } = P;
  const isDoubled = target.length > size;
  const [columns, weights] = [new Int32Array(size), new Float64Array(size)];
  let count = 0;
  for (let row = 0; row < size; row++) {
    const weight = isDoubled ? changes[row] + changes[row + size] : changes[row];
    if (weight === 0) continue;
    columns[count] = row;
    weights[count++] = weight;
  }
  if (count === 0) return;
  const targets = variables ?? range(target.length);
  const { rows, places } = rowsOf(size, targets, isDoubled);
  const totals = new Float64Array(rows.length);
  yield P.product(rows, columns.subarray(0, count), weights.subarray(0, count), totals);
  addPicked(totals, places, target, targets);
}

function addPicked(totals: Float64Array, places: Int32Array, target: Float64Array, variables: Int32Array): void {
  for (let k = 0; k < variables.length; k++) target[variables[k]] += totals[places[k]];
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
