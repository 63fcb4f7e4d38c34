// What the caller writes into memory before a pair loop runs. src/simd/wasm-loops.ts is the other side.

/** Bytes in one line of a panel or a tile: eight vectors, so 32 float32 lanes or 16 float64 lanes. */
export const LINE: usize = 128;
export const TILE_ROWS: i32 = 64;

export enum Measure {
  Dot,
  SquaredDistance,
  Manhattan,
  WholeDot,
  Product,
}

export enum Curve {
  Power,
  Tanh,
  Exp,
  ExpOfRoot,
  Gaussian,
  None,
}

/** Chosen rows of a CSR matrix: the k-th is row `list[k]`. */
@unmanaged
export class Rows {
  starts: usize;
  indices: usize;
  values: usize;
  norms: usize;
  list: usize;
  count: i32;
}

@unmanaged
export class Job {
  scale: f64;
  offset: f64;
  degree: i32;
  measure: Measure;
  curve: Curve;
  /** The rows that pass by one at a time, and the rows that sit in the lanes of a panel. */
  streamed: Rows;
  packed: Rows;
  out: usize;
  /** Where in `out` each row, or each column, goes. */
  places: usize;
  /** For sums: a CSR matrix with a row of weights per output, over positions in `streamed`. */
  weights: Rows;
  /** Where all the packed rows' panels stand ready, this many bytes apart. 0 if each is packed when it is needed. */
  panels: usize;
  panelBytes: usize;
  cols: i32;
  byRows: i32;
}

/** One thread's own memory. Between calls, `slots` and `panel` are as `closePanel` leaves them. */
@unmanaged
export class Scratch {
  slots: usize;
  panel: usize;
  laneNorms: usize;
  tile: usize;
  totals: usize;
  cursors: usize;
  /** The offset of the last line in use. */
  lastLine: usize;
}

export function int(array: usize, index: i32): i32 {
  return load<i32>(array + ((<usize>index) << 2));
}

export function address<T>(array: usize, index: i32): usize {
  return array + <usize>index * sizeof<T>();
}

export function lanesOf<T>(): i32 {
  return <i32>(LINE / sizeof<T>());
}
