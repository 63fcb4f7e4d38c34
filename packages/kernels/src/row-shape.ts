import type { Matrix } from "@svm/linalg";
import type { RowShape } from "./backends/backend.js";

const SAMPLE_ROWS = 16;

/** Judged on a sample, and the same for the dense and the sparse form of one matrix. */
export function rowShapeOf(X: Matrix): RowShape {
  const count = Math.min(X.rows, SAMPLE_ROWS);
  const values = "indptr" in X ? X.values : X.data;
  let stored = 0;
  for (let k = 0; k < count; k++) {
    const row = Math.floor((k * X.rows) / count);
    const [start, end] = "indptr" in X ? [X.indptr[row], X.indptr[row + 1]] : [row * X.cols, (row + 1) * X.cols];
    for (let at = start; at < end; at++) if (values[at] !== 0) stored++;
  }
  return { width: X.cols, rowLength: stored / Math.max(count, 1) };
}

/** Whether a kernel between this many rows takes long enough in WebAssembly (some 20 ms) to repay starting a worker. */
export function isWorthWorkers(rows: number, otherRows: number, rowLength: number): boolean {
  return rows * otherRows * (rowLength + 12) > 2e8;
}
