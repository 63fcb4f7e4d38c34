/** Totals since the GPU was opened. */
export interface Statistics {
  /** Rounds of SMO whose working set the device chose. */
  rounds: number;
  /** Times that the host waited for the device, and for how long in all. */
  roundTrips: number;
  waitSeconds: number;
  kernelValues: number;
  bytesWritten: number;
  bytesRead: number;
  /** Rows that were uploaded, a model's vectors included. */
  rowsWritten: number;
  /** Device memory in use now. */
  bytesHeld: number;
}

export function emptyStatistics(): Statistics {
  return {
    ...{ rounds: 0, roundTrips: 0, waitSeconds: 0, kernelValues: 0 },
    ...{ bytesWritten: 0, bytesRead: 0, rowsWritten: 0, bytesHeld: 0 },
  };
}
