/** Whether a kernel between this many rows takes long enough (some 20 ms) to repay starting a worker. */
export function isWorthThreads(rows: number, otherRows: number, valuesPerRow: number): boolean {
  return rows * otherRows * (valuesPerRow + 12) > 2e8;
}
