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

export interface PairLoops {
  /** Whether packed rows are worked on many at a time. */
  readonly hasLanes: boolean;
  /** Once, before the other two, whose lists may then be shorter. */
  preparePairs(pairs: Pairs): void;
  /**
   * k(streamed s, packed p) goes to out[places[s] + p] by rows, each of which needs room up to a multiple of 32 values,
   * and to out[places[p] + s] by columns.
   */
  pairValues(pairs: Pairs, by: "rows" | "columns", places: Int32Array, out: FloatArray): void;
  /** out[p × outputs + o] = Σₛ weights[o, s] · k(streamed s, packed p) */
  pairSums(pairs: Pairs, weights: SparseRows, out: Float64Array): void;
}
