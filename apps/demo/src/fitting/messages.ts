// What passes between the page and its fitting worker.

import type { KktState, Report } from "@svm/core";
import type { Point, Scene } from "../scene/scene.js";
import type { StepLimit } from "../scene/settings.js";

/** The plot shows ±PLOT_EXTENT. Fields go further, so that their contours close out of sight. */
export const PLOT_EXTENT = 1.25;
export const FIELD_EXTENT = 1.35;
export const FIELD_SIZE = 109;

export type Position = readonly [number, number];
export type Line = readonly Position[];

export interface RowFacts {
  readonly alpha?: number;
  readonly state?: KktState;
  /** The perceptron has no margin, and so no slack. */
  readonly slack?: number;
  /** f(x), where the model has one decision function. */
  readonly decision?: number;
  readonly probability?: number;
  /**
   * With three classes, the row in each machine that it takes part in. `state` is then the strongest of their states,
   * and `slack` is that of the segment in the picture.
   */
  readonly machines?: (RowFacts & { readonly name: string })[];
}

export interface Picture {
  /** For each cell of the field, row by row from the bottom: its class, and the strength of its colour from 0 to 1. */
  readonly shade?: { readonly labels: Uint8Array; readonly strengths: Float32Array };
  readonly boundary: Line[];
  readonly margins: Line[];
  readonly slacks: Line[];
  readonly tube?: Line;
  /** Straight across a linear model's band. */
  readonly widthLine?: Line;
}

export interface Objectives {
  readonly primal: number | null;
  readonly dual: number | null;
  readonly gap: number | null;
}

export interface ObjectiveSample extends Objectives {
  readonly step: number;
}

export interface Timeline {
  readonly unit: "iterations" | "epochs";
  readonly total: number;
  readonly samples: ObjectiveSample[];
  /** The QP's objective, which descent on the hinge loss should reach. */
  readonly optimum?: number;
}

export interface Fitted {
  readonly kind: "fitted";
  readonly picture: Picture;
  /** Other perceptrons' boundaries, or the QP's beside SGD's. */
  readonly otherBoundaries: Line[];
  readonly rows: RowFacts[];
  readonly report: Report;
  readonly objectives: Objectives;
  readonly warnings: string[];
  readonly trainScore: number;
  readonly testScore?: number;
  /** The band's 2/‖w‖, or the tube's 2ε. */
  readonly width?: number;
  readonly json: string;
  /** Present at a step before the last. */
  readonly limit?: StepLimit;
  /** While stepping: the whole run, and the rows whose α this step changed, if that is known. */
  readonly timeline?: Timeline;
  readonly moved?: { readonly row: number; readonly before: RowFacts }[];
}

export interface Failure {
  readonly kind: "failed";
  readonly message: string;
  /** Rows of both classes with the same weighted mean, which no hard margin can separate. */
  readonly proof?: { readonly rows: number[]; readonly weights: number[]; readonly meeting?: Position };
}

export interface SceneInput {
  readonly scene: Scene;
  readonly points: readonly Point[];
}

export const HEAT_MAP_C = [0.1, 0.3, 1, 3, 10, 30, 100];
export const HEAT_MAP_GAMMA = [0.1, 0.3, 1, 3, 10, 30, 100];

export interface JobResults {
  readonly fit: Fitted;
  /** Cross-validated scores, with γ changing fastest. */
  readonly search: { readonly kind: "scores"; readonly scores: (number | null)[] };
  /** The kernel's value for each pair of points, row by row, and a typical value that does not depend on them. */
  readonly gram: { readonly kind: "matrix"; readonly values: number[]; readonly unit: number };
  /** The plane that best separates the points once they are lifted to (x, y, x² + y²), and how many it gets wrong. */
  readonly lift: {
    readonly kind: "plane";
    readonly weights: number[];
    readonly intercept: number;
    readonly errors: number;
  };
}

export interface Job extends SceneInput {
  readonly kind: keyof JobResults;
}
