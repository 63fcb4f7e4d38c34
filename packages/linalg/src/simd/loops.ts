// The contract that the WebAssembly loops and their plain twin both meet. Every array lies in the loops' workspace.

export type Precision = "f32" | "f64";
export type FloatArray = Float32Array | Float64Array;

/** A function of two rows: a curve applied to a measure m of the pair. */
export interface PairFunction {
  /**
   * Two measures are for float32 only. In "wholeDot" each value's bits are two 16-bit whole numbers. "product" multiplies
   * the two norms and the packed row's values in the columns that both rows use.
   */
  readonly measure: "dot" | "squaredDistance" | "manhattan" | "wholeDot" | "product";
  /**
   * (scale·m + offset)^degree, tanh(scale·m + offset), exp(−scale·m), exp(−scale·√m), exp(−scale·(the two norms − m)),
   * or m itself.
   */
  readonly curve: "power" | "tanh" | "exp" | "expOfRoot" | "gaussian" | "none";
  readonly scale: number;
  readonly offset: number;
  readonly degree: number;
}

export interface SparseRows {
  readonly indptr: Int32Array;
  readonly indices: Int32Array;
  readonly values: FloatArray;
}

/** The rows named in `list`. Their `norms` are ‖x‖₁ for the Manhattan measure and ‖x‖² for a squared distance. */
export interface RowList extends SparseRows {
  readonly norms: FloatArray;
  readonly list: Int32Array;
}

export interface Pairs {
  readonly pairFunction: PairFunction;
  readonly streamed: RowList;
  readonly packed: RowList;
  /** Room for panels of all the packed rows, which then stand ready between calls. */
  readonly panels?: FloatArray;
  /** From `scratchBytes`. */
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
  /** Once, before the other three, whose lists may then be shorter. */
  preparePairs(pairs: Pairs): void;
  /** out[places[s] + p] = k(streamed s, packed p). Each row of `out` needs room up to a multiple of 32 values. */
  pairRows(pairs: Pairs, places: Int32Array, out: FloatArray): void;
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
