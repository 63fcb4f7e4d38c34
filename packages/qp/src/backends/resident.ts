// What a back end with memory of its own can do for SMO: hold the gradient, and choose each working set where that lies.
// Variables are named by their place among the active ones.

/** A variable's flags. One that is kept stays in the next working set. */
export const [CAN_RISE, CAN_FALL, KEPT] = [1, 2, 4] as const;

export interface ResidentVariables {
  /** Distinct rows of the matrix. Variable k stands for `rows[places[k]]`. */
  readonly rows: Int32Array;
  readonly places: Int32Array;
  /** Where each group starts, and then where the last one ends. */
  readonly groupStarts: Int32Array;
  /** The gradient less a constant for each group, which leaves float32 its digits for the differences. */
  readonly slopes: Float32Array;
  readonly flags: Uint8Array;
  /** The most variables in a working set. */
  readonly capacity: number;
  /** Each set's block of the matrix is written here, with its rows `stride` apart. */
  readonly block: Float32Array;
  readonly stride: number;
}

/** What a round did to its working set. */
export interface RoundChanges {
  readonly members: Int32Array;
  readonly changes: Float64Array;
  readonly flags: Uint8Array;
  /** Each group's extremes before the round, as slopes. */
  readonly leastRising: Float64Array;
  readonly mostFalling: Float64Array;
  /** Whether to draw the next set at random among those that violate much. */
  readonly drawsAtRandom: boolean;
}

export interface NextSet {
  /** Group after group: the kept variables, and violators of each side, the worst among them. */
  readonly members: Int32Array;
  /** What has been added to each member's gradient since it was opened. */
  readonly totals: Float64Array;
  /** How many variables are settled, by the extremes that were given. */
  readonly settled: number;
}

export interface ResidentGradient {
  /** In one round trip: adds the changes' product to the gradient, chooses the next set, and writes its block. */
  advance(round: RoundChanges): Promise<NextSet>;
  /** totals[k] is what has been added to the gradient of `rows[k]`. */
  read(totals: Float64Array): Promise<void>;
}

export interface HoldsGradient {
  /** It replaces the last gradient that was opened, and lasts until the matrix is next used in another way. */
  openGradient(variables: ResidentVariables): ResidentGradient;
}
