// What the caller writes into memory before a loop runs. src/backends/wasm/loops.ts is the other side.

/** Bytes in one line of a panel: eight vectors, so 32 float32 lanes or 16 float64 lanes. */
export const LINE: usize = 128;
export const VECTOR: usize = 16;
export const TILE_ROWS: i32 = 64;

export enum Measure {
  Dot,
  SquaredDistance,
  Manhattan,
  Int16Dot,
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

/** Chosen rows of a CSR matrix: the k-th is row `list[k]`. Dense rows store every column, and share one list of indices. */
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
  cols: i32;
  isDense: i32;
  /** The rows that pass by one at a time, and the rows that sit in the lanes of a panel. */
  streamed: Rows;
  packed: Rows;
  /** For sums: a CSR matrix with a row of weights per output, over positions in `streamed`. */
  weights: Rows;
  /** The bytes of a line that are in use: `LINE`, or two vectors for a few packed rows. */
  line: usize;
  out: usize;
  /** For a block, where in `out` each of its rows starts. For sums, a float64 to add to each output, or 0 for none. */
  places: usize;
  /** Whether a block's rows are the packed ones. */
  isTransposed: i32;
  rowsPerTask: i32;
}

/** One thread's own memory. Between calls, `slots` and `panel` are as `closePanel` leaves them. */
@unmanaged
export class Scratch {
  slots: usize;
  panel: usize;
  laneNorms: usize;
  totals: usize;
  tile: usize;
  /** The offset of the last line in use. */
  lastLine: usize;
}

export function int(array: usize, index: i32): i32 {
  return load<i32>(array + ((<usize>index) << 2));
}

export function address<T>(array: usize, index: i32): usize {
  return array + <usize>index * sizeof<T>();
}

export function lanesOf<T>(job: Job): i32 {
  return <i32>(job.line / sizeof<T>());
}

/** The address that, indexed like the row's values, gives their columns. */
export function indicesOf(job: Job, rows: Rows, row: i32): usize {
  return job.isDense ? rows.indices - 4 * <usize>int(rows.starts, row) : rows.indices;
}
