// What passes between the last lesson's figure and its worker.

import type { Point } from "../../scene/scene.js";

/** The side of each map, in cells. */
export const MAP_SIZE = 56;

export interface LearningJob {
  readonly points: readonly Point[];
  readonly testPoints: readonly Point[];
  /** How many columns of random numbers every row gets. */
  readonly useless: number;
  readonly C: number;
  readonly gamma: number;
}

export interface WeightedFit {
  /** For the two real columns, then the useless ones. */
  readonly weights: number[];
  /** The class predicted for a new row in each cell of the plot, row by row from the top. */
  readonly map: number[];
  readonly testScore?: number;
}

export interface Comparison {
  readonly kind: "comparison";
  readonly equal: WeightedFit;
  readonly learned: WeightedFit;
}
