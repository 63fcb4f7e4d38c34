// The contract that the WebAssembly loops and their plain twin both meet. Every array lies in the loops' workspace.

export type Precision = "f32" | "f64";
export type FloatArray = Float32Array | Float64Array;

/** A function of two rows: a curve applied to a measure m of the pair. */
export interface PairFunction {
  readonly measure: "dot" | "squaredDistance" | "manhattan";
  /** (scale·m + offset)^degree, tanh(scale·m + offset), exp(−scale·m) or exp(−scale·√m) */
  readonly curve: "power" | "tanh" | "exp" | "expOfRoot";
  readonly scale: number;
  readonly offset: number;
  readonly degree: number;
}

export interface SparseRows {
  readonly indptr: Int32Array;
  readonly indices: Int32Array;
  readonly values: FloatArray;
}

/** The rows named in `list`. Their `norms` are ‖x‖₁ for the Manhattan measure, otherwise ‖x‖². */
export interface RowList extends SparseRows {
  readonly norms: FloatArray;
  readonly list: Int32Array;
}

export interface Pairs {
  readonly pairFunction: PairFunction;
  readonly streamed: RowList;
  readonly packed: RowList;
  /** From `scratchBytes`, zeroed once. */
  readonly scratch: Uint8Array;
  readonly shape: ScratchShape;
}

export interface ScratchShape {
  readonly cols: number;
  /** The most stored values in a packed row. */
  readonly longestRow: number;
  readonly outputs: number;
  readonly threads: number;
}

export interface Loops {
  /** out[places[p] + s] = k(streamed s, packed p) */
  pairColumns(pairs: Pairs, places: Int32Array, out: FloatArray): void;
  /** out[p × outputs + o] = Σₛ weights[o, s] · k(streamed s, packed p) */
  pairSums(pairs: Pairs, weights: SparseRows, out: Float64Array): void;
  /** target[k] += factor · source[from + k] */
  addScaled(target: Float64Array, source: FloatArray, from: number, factor: number): void;
  /** target[k] += factor · (source[plus + k] − source[minus + k]), for k below `length` */
  addDifference(
    target: Float64Array,
    source: Float64Array,
    plus: number,
    minus: number,
    factor: number,
    length: number,
  ): void;
  /** The first k from `start` up to `end` with the least finite a[k] + b[k], or −1. */
  argMinSum(a: Float64Array, b: Float64Array, start: number, end: number): number;
  /**
   * The first k from `start` up to `end` with the greatest gain r²/c, or −1 if no r is positive. Here
   * r = slopes[k] − bars[k] − slopes[pivot] and c = max(diagonal[pivot] + diagonal[k] − 2·matrix[row + k], floor).
   */
  argMaxGain(search: GainSearch, pivot: number, row: number, start: number, end: number): number;
}

export interface GainSearch {
  readonly slopes: Float64Array;
  readonly bars: Float64Array;
  readonly diagonal: Float64Array;
  readonly matrix: Float64Array;
  readonly floor: number;
}
