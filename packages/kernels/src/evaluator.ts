import {
  createWorkspace,
  type FloatArray,
  type Loops,
  type Pairs,
  type Precision,
  type RowList,
  range,
  type SparseRows,
  scratchBytes,
  type ThreadPool,
} from "@svm/linalg/internal";
import { type BuiltInKernel, pairFunctionOf } from "./definitions.js";
import type { FramedRows } from "./frame.js";

/** Some of the rows of a matrix. They are numbered by their place in `members`. */
export interface RowSubset {
  readonly rows: FramedRows;
  readonly members: Int32Array;
}

export interface EvaluatorPlan {
  readonly kernel: BuiltInKernel;
  readonly x: RowSubset;
  /** Left out, it is `x`. */
  readonly y?: RowSubset;
  readonly precision: Precision;
  readonly pool?: ThreadPool;
  /** The length of `values`. */
  readonly valueCount: number;
  /** The most outputs and weights that `sums` will be given. */
  readonly outputs: number;
  readonly weightCount: number;
}

export function storedIn({ rows: { indptr }, members }: RowSubset): { total: number; longest: number } {
  let total = 0;
  let longest = 0;
  for (const row of members) {
    total += indptr[row + 1] - indptr[row];
    longest = Math.max(longest, indptr[row + 1] - indptr[row]);
  }
  return { total, longest };
}

function load({ rows, members }: RowSubset, table: RowList): RowList {
  const { indptr, indices, values, norms } = table;
  const { indptr: fromIndptr, indices: fromIndices, values: fromValues } = rows;
  indptr[0] = 0;
  for (let k = 0, to = 0; k < members.length; k++) {
    const row = members[k];
    for (let from = fromIndptr[row], end = fromIndptr[row + 1]; from < end; from++, to++) {
      indices[to] = fromIndices[from];
      values[to] = fromValues[from];
    }
    indptr[k + 1] = to;
    norms[k] = rows.norms[row];
  }
  return table;
}

function choose(table: RowList, chosen: Int32Array): RowList {
  table.list.set(chosen);
  return { ...table, list: table.list.subarray(0, chosen.length) };
}

/** Two sets of rows in a workspace, and the two things that the loops can do with the kernel between them. */
export class KernelEvaluator {
  /** Where `columns` writes. */
  readonly values: FloatArray;
  /** Where `sums` writes. */
  readonly totals: Float64Array;
  readonly loops: Loops;
  readonly release: () => void;
  readonly #pairs: Pairs;
  readonly #places: Int32Array;
  readonly #weights: SparseRows;

  constructor({ kernel, x, y, precision, pool, valueCount, outputs, weightCount }: EvaluatorPlan) {
    const xStored = storedIn(x);
    const yStored = y ? storedIn(y) : { total: 0, longest: xStored.longest };
    const xRows = x.members.length;
    const yRows = (y ?? x).members.length;
    const shape = { cols: x.rows.cols, longestRow: yStored.longest, outputs, threads: pool?.threads ?? 1 };
    const { arrays, loops, release } = createWorkspace(
      {
        scratch: ["u8", scratchBytes(shape)],
        xIndptr: ["i32", xRows + 1],
        xIndices: ["i32", xStored.total],
        xValues: [precision, xStored.total],
        xNorms: [precision, xRows],
        xList: ["i32", xRows],
        yIndptr: ["i32", yRows + 1],
        yIndices: ["i32", yStored.total],
        yValues: [precision, yStored.total],
        yNorms: [precision, yRows],
        yList: ["i32", yRows],
        places: ["i32", yRows],
        weightIndptr: ["i32", outputs + 1],
        weightIndices: ["i32", weightCount],
        weightValues: [precision, weightCount],
        totals: ["f64", yRows * outputs],
        values: [precision, valueCount],
      },
      pool,
    );
    const tableOf = (side: "x" | "y"): RowList => ({
      indptr: arrays[`${side}Indptr`],
      indices: arrays[`${side}Indices`],
      values: arrays[`${side}Values`],
      norms: arrays[`${side}Norms`],
      list: arrays[`${side}List`],
    });
    const streamed = load(x, tableOf("x"));
    const packed = y ? load(y, tableOf("y")) : { ...streamed, list: arrays.yList };
    this.#pairs = { pairFunction: pairFunctionOf(kernel), streamed, packed, scratch: arrays.scratch.fill(0), shape };
    this.#places = arrays.places;
    this.#weights = { indptr: arrays.weightIndptr, indices: arrays.weightIndices, values: arrays.weightValues };
    this.values = arrays.values;
    this.totals = arrays.totals;
    this.loops = loops;
    this.release = release;
  }

  #between(xs: Int32Array, ys: Int32Array): Pairs {
    return { ...this.#pairs, streamed: choose(this.#pairs.streamed, xs), packed: choose(this.#pairs.packed, ys) };
  }

  /** values[places[j] + i] = K(xs[i], ys[j]) */
  columns(xs: Int32Array, ys: Int32Array, places: Int32Array): void {
    this.#places.set(places);
    this.loops.pairColumns(this.#between(xs, ys), this.#places, this.values);
  }

  /** totals[j × outputs + o] = Σᵢ weights[o, i] · K(xs[i], ys[j]), with no kernel value ever stored. */
  sums(xs: Int32Array, weights: SparseRows, ys: Int32Array): void {
    this.#weights.indptr.set(weights.indptr);
    this.#weights.indices.set(weights.indices);
    this.#weights.values.set(weights.values);
    this.loops.pairSums(this.#between(xs, ys), this.#weights, this.totals);
  }
}

/** Σᵢ coef[i] · K(xᵢ, yⱼ) for each row of `y`, in float64. */
export function exactSums(kernel: BuiltInKernel, x: RowSubset, coef: Float64Array, y: RowSubset): Float64Array {
  const evaluator = new KernelEvaluator({
    kernel,
    x,
    y,
    precision: "f64",
    valueCount: 0,
    outputs: 1,
    weightCount: coef.length,
  });
  const all = range(coef.length);
  evaluator.sums(all, { indptr: Int32Array.of(0, coef.length), indices: all, values: coef }, range(y.members.length));
  const sums = evaluator.totals.slice();
  evaluator.release();
  return sums;
}
