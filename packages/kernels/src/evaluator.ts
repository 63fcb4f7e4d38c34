import {
  createWorkspace,
  type FloatArray,
  type Layout,
  type PairLoops,
  type Pairs,
  type Precision,
  pairLoops,
  panelValues,
  type RowList,
  range,
  type SparseRows,
  scratchBytes,
  type ThreadPool,
  type Workspace,
} from "@svm/linalg/internal";
import type { EncodedRows } from "./encoding.js";

/** Some of the rows of a matrix. They are numbered by their place in `members`. */
export interface RowSubset<Rows = EncodedRows> {
  readonly rows: Rows;
  readonly members: Int32Array;
}

export interface EvaluatorPlan {
  readonly x: RowSubset;
  /** Left out, it is `x`. */
  readonly y?: RowSubset;
  /** Whether all of `y` is packed once, for many calls with no `ys`. */
  readonly isStanding?: boolean;
  /** For later calls of `replaceX`. */
  readonly xRoom?: { readonly rows: number; readonly values: number };
  readonly precision: Precision;
  readonly pool?: ThreadPool;
  /** The length of `values`. */
  readonly valueCount?: number;
  /** The most outputs and weights that `sums` will be given. */
  readonly outputs?: number;
  readonly weightCount?: number;
}

/** The room that a row of this many kernel values takes: the loops write whole lines. */
export function padded(count: number): number {
  return Math.ceil(count / 32) * 32;
}

export function storedIn({ rows: { indptr }, members }: RowSubset): { total: number; longest: number } {
  let total = 0;
  let longest = 0;
  for (let k = 0; k < members.length; k++) {
    const length = indptr[members[k] + 1] - indptr[members[k]];
    total += length;
    if (length > longest) longest = length;
  }
  return { total, longest };
}

/** Fewer values than this are quicker to copy one by one. */
const BULK = 40;

function load({ rows, members }: RowSubset, table: RowList): RowList {
  const { indptr, indices, values, norms } = table;
  const { indptr: fromIndptr, indices: fromIndices, values: fromValues, norms: fromNorms } = rows;
  const share = rows.pairFunction.curve === "gaussian" ? 0.5 : 1;
  // Whole numbers in a float's bits must not pass through a number, which could change them.
  const bulk = rows.scheme.kind === "wholes" ? 0 : BULK;
  indptr[0] = 0;
  for (let k = 0, first = 0; k < members.length; k++) {
    const row = members[k];
    indptr[k + 1] = indptr[k] + fromIndptr[row + 1] - fromIndptr[row];
    norms[k] = share * fromNorms[row];
    if (k + 1 < members.length && members[k + 1] === row + 1) continue;
    const [start, end] = [fromIndptr[members[first]], fromIndptr[row + 1]];
    if (end - start >= bulk) {
      indices.set(fromIndices.subarray(start, end), indptr[first]);
      values.set(fromValues.subarray(start, end), indptr[first]);
    } else {
      for (let from = start, to = indptr[first]; from < end; from++, to++) {
        indices[to] = fromIndices[from];
        values[to] = fromValues[from];
      }
    }
    first = k + 1;
  }
  norms.fill(0, members.length);
  return table;
}

function choose(table: RowList, chosen: Int32Array | undefined): RowList {
  if (!chosen) return table;
  const { indptr, indices, values, norms, list } = table;
  list.set(chosen);
  // Spelt out, since a spread costs as much as a short row of the kernel.
  return { indptr, indices, values, norms, list: list.subarray(0, chosen.length) };
}

/** Two sets of rows in a workspace, and the things that the loops can do with the kernel between them. */
export class KernelEvaluator {
  /** Where `rows` writes. */
  readonly values: FloatArray;
  /** Where `sums` writes. */
  readonly totals: Float64Array;
  readonly exportsOf: Workspace<Layout>["exportsOf"];
  readonly release: () => void;
  readonly #loops: PairLoops;
  readonly #pairs: Pairs;
  readonly #places: Int32Array;
  readonly #weights: SparseRows;

  constructor({
    x,
    y,
    isStanding,
    xRoom,
    precision,
    pool,
    valueCount = 0,
    outputs = 0,
    weightCount = 0,
  }: EvaluatorPlan) {
    const { cols, pairFunction } = x.rows;
    const yStored = storedIn(y ?? x);
    const yRows = (y ?? x).members.length;
    const xRows = xRoom?.rows ?? x.members.length;
    const xValues = xRoom?.values ?? (y ? storedIn(x) : yStored).total;
    const [ownRows, ownValues] = y ? [yRows, yStored.total] : [0, 0];
    const shape = { cols, longestRow: isStanding ? 0 : yStored.longest, outputs, threads: pool?.threads ?? 1 };
    const { arrays, exportsOf, crew, release } = createWorkspace(
      {
        scratch: ["u8", scratchBytes(shape)],
        xIndptr: ["i32", xRows + 1],
        xIndices: ["i32", xValues],
        xValues: [precision, xValues],
        xNorms: [precision, padded(xRows)],
        xList: ["i32", xRows],
        yIndptr: ["i32", ownRows + 1],
        yIndices: ["i32", ownValues],
        yValues: [precision, ownValues],
        yNorms: [precision, padded(ownRows)],
        yList: ["i32", yRows],
        panels: [precision, isStanding ? panelValues(yRows, cols) : 0],
        places: ["i32", Math.max(xRows, yRows)],
        weightIndptr: ["i32", outputs + 1],
        weightIndices: ["i32", weightCount],
        weightValues: [precision, weightCount],
        totals: ["f64", yRows * outputs],
        values: [precision, valueCount],
      },
      pool,
    );
    const sparse = (name: "x" | "y" | "weight"): SparseRows => ({
      indptr: arrays[`${name}Indptr`],
      indices: arrays[`${name}Indices`],
      values: arrays[`${name}Values`],
    });
    const tableOf = (side: "x" | "y"): RowList => ({
      ...sparse(side),
      norms: arrays[`${side}Norms`],
      list: arrays[`${side}List`],
    });
    const streamed = load(x, tableOf("x"));
    const packed = y ? load(y, tableOf("y")) : { ...streamed, list: arrays.yList };
    packed.list.set(range(yRows));
    const panels = isStanding ? arrays.panels : undefined;
    this.#pairs = { pairFunction, streamed, packed, panels, scratch: arrays.scratch, shape };
    this.#loops = pairLoops({ exportsOf, crew });
    this.#loops.preparePairs(this.#pairs);
    this.#places = arrays.places;
    this.#weights = sparse("weight");
    this.values = arrays.values;
    this.totals = arrays.totals;
    this.exportsOf = exportsOf;
    this.release = release;
  }

  #between(xs: Int32Array, ys: Int32Array | undefined): Pairs {
    return { ...this.#pairs, streamed: choose(this.#pairs.streamed, xs), packed: choose(this.#pairs.packed, ys) };
  }

  get hasLanes(): boolean {
    return this.#loops.hasLanes;
  }

  replaceX(x: RowSubset): void {
    load(x, this.#pairs.streamed);
  }

  /** values[places[i] + j] = K(xs[i], ys[j]). An evaluator is given `ys` always or never, which means all of `y`. */
  rows(xs: Int32Array, places: Int32Array, ys?: Int32Array): void {
    this.#places.set(places);
    this.#loops.pairValues(this.#between(xs, ys), "rows", this.#places, this.values);
  }

  /** values[places[j] + i] = K(xs[i], ys[j]) */
  columns(xs: Int32Array, ys: Int32Array, places: Int32Array): void {
    this.#places.set(places);
    this.#loops.pairValues(this.#between(xs, ys), "columns", this.#places, this.values);
  }

  /** totals[j × outputs + o] = Σᵢ weights[o, i] · K(xs[i], ys[j]), with no kernel value ever stored. */
  sums(xs: Int32Array, weights: SparseRows, ys?: Int32Array): void {
    this.#weights.indptr.set(weights.indptr);
    this.#weights.indices.set(weights.indices);
    this.#weights.values.set(weights.values);
    this.#loops.pairSums(this.#between(xs, ys), this.#weights, this.totals);
  }
}

/** Σᵢ coef[i] · K(xᵢ, yⱼ) for each row of `y`. */
export function kernelSums(x: RowSubset, coef: Float64Array, y: RowSubset, precision: Precision): Float64Array {
  const evaluator = new KernelEvaluator({ x, y, precision, outputs: 1, weightCount: coef.length });
  const all = range(coef.length);
  evaluator.sums(all, { indptr: Int32Array.of(0, coef.length), indices: all, values: coef });
  const sums = evaluator.totals.slice();
  evaluator.release();
  return sums;
}
