/**
 * Rows whose columns' types are not chosen yet. Plain numbers are kept as numbers, which takes far less memory than their
 * text, so that the file seldom has to be split again.
 */
export interface ScannedRows {
  readonly lines: readonly number[];
  /** Row after row, with NaN for each cell that is no plain number. */
  readonly numbers: Float64Array;
  /** Those other cells, in the same order. */
  readonly texts: readonly string[];
}
