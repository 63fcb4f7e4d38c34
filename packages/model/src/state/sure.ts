/** Which predictions a classifier calls sure, and how that went for the training rows, out of fold. */
export interface Sureness {
  /** What was asked for. */
  readonly minAccuracy: number;
  /** A row is sure if it has no flag, and its class leads the nearest rival by at least this. `null` if none is. */
  readonly cutoff: number | null;
  /** The share of rows that are sure. */
  readonly share: number;
  /** The share of those that are right. */
  readonly accuracy: number | null;
}
