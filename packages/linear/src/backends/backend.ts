// What a back end does for the linear solvers: whole passes over the rows. plain.ts is the reference, and explains each.
// The bits of a result do not depend on the number of threads.

import type { Columns } from "../columns.js";
import type { Loss } from "../losses.js";
import type { StoredRows } from "../rows.js";

/** The terms Cᵢ loss(fᵢ, tᵢ) of an objective. */
export interface LossTerms {
  /** ±1 for two classes. */
  readonly targets: Float64Array;
  readonly costs: Float64Array;
  readonly loss: Loss;
}

/** The smoothed loss of Newton's method, at the decisions + step · change. */
export interface Smoothing {
  /** β₀, which β is drawn towards. */
  readonly centre: Float64Array;
  readonly decisions: Float64Array;
  readonly change: Float64Array;
  readonly beta: Float64Array;
  /** −dβ/df, which is 0 where β is clipped. */
  readonly curvature: Float64Array;
}

export interface SweepArrays {
  readonly targets: Float64Array;
  readonly costs: Float64Array;
  readonly norms: Float64Array;
  readonly meanDots: Float64Array;
  readonly beta: Float64Array;
  /** Σ βᵢxᵢ */
  readonly sum: Float64Array;
  readonly isSettled: Int32Array;
}

/** The numbers of coordinate descent. A sweep changes the first four. */
export type SweepScalars = Record<
  | "total"
  | "alongMean"
  | "gap"
  | "worst"
  | "anchor"
  | "rho"
  | "settledAt"
  | "epsilon"
  | "softness"
  | "isSigned"
  | "meanNorm",
  number
>;

export interface Sweeper {
  /** The given arrays, or copies of them that the loop can reach. */
  readonly arrays: SweepArrays;
  /** A step of dual coordinate descent for each row of `order`. */
  sweep(order: Int32Array, scalars: SweepScalars): void;
  release(): void;
}

/** The numbers of SGD. The loop changes the first ten. */
export type SgdScalars = Record<
  | "scale"
  | "scaleSum"
  | "intercept"
  | "interceptSum"
  | "mass"
  | "seen"
  | "total"
  | "alongMean"
  | "correctionTotal"
  | "correctionAlongMean"
  | "lambda"
  | "rowNorm"
  | "meanNorm"
  | "epochWeight"
  | "interceptShare"
  | "interceptStep"
  | "smallScale"
  | "loss"
  | "schedule",
  number
>;

/** The loop changes the first three. */
export type SgdArrays = Readonly<
  Record<"v" | "correction" | "dualSums" | "targets" | "weights" | "norms" | "meanDots", Float64Array>
>;

/** The state of the L1 solver. */
export interface L1State {
  readonly columns: Columns;
  readonly targets: Float64Array;
  readonly costs: Float64Array;
  /** The columns' weights, and then the intercept's. */
  readonly point: Float64Array;
  /** 1 − t·f for each row. */
  readonly misses: Float64Array;
}

export interface RowLoops {
  readonly backend: "native" | "wasm" | "plain";
  /** The time of `gram` for each squared value of a row, where `multiply` and `addRows` together take 1 for each value. */
  readonly gramCost: number;
  /** out[k] = x·v + shift, for the row `listed[k]`. */
  multiply(listed: Int32Array, v: Float64Array, shift: number, out: Float64Array): void;
  /** v += Σ factors[k] · x, for the rows `listed[k]`. */
  addRows(listed: Int32Array, factors: Float64Array, v: Float64Array): void;
  /** For each row, x·mean and ‖x − mean‖². Returns the sum and the largest of the latter. */
  measure(mean: Float64Array, meanDots: Float64Array, norms: Float64Array): { total: number; largest: number };
  /** Σ weights[row] · zzᵀ, where z is a row with a 1 after it. Of the (width + 1)² entries, the lower triangle counts. */
  gram(weights: Float64Array): Float64Array;
  /** Σ Cᵢ loss(fᵢ, tᵢ) */
  totalLoss(terms: LossTerms, decisions: Float64Array): number;
  /** Σ gain(βᵢ, tᵢ, Cᵢ) */
  totalGain(terms: LossTerms, beta: Float64Array): number;
  /** Σ Cᵢ × the slope of loss(fᵢ + shift, tᵢ), for a piecewise linear loss. */
  totalSlope(terms: LossTerms, decisions: Float64Array, shift: number): number;
  /**
   * Takes `excess` in proportion from the β of its sign that are below `bound` × C, or all that they have. Writes what
   * each β changed by, and returns what they had.
   */
  takeExcess(costs: Float64Array, beta: Float64Array, excess: number, bound: number, changes: Float64Array): number;
  /** Marks the rows whose β is at a bound, and whose residual f − t holds it there by more than `clear`. */
  settle(terms: LossTerms, beta: Float64Array, decisions: Float64Array, clear: number, isSettled: Int32Array): void;
  /** Writes the `rows` that are not settled to the start of `kept`, and returns their number. */
  keepUnsettled(rows: Int32Array, isSettled: Int32Array, kept: Int32Array): number;
  /** Fills `order` with `rows` in a random order, which is the same on every back end. */
  shuffle(rows: Int32Array, seed: number, order: Int32Array): void;
  /** Sets β and the curvatures, and returns Σ β · change. */
  smooth(terms: LossTerms, smoothing: Smoothing, sigma: number, step: number): number;
  sweeper(arrays: SweepArrays): Sweeper;
  /** A step of the L1 solver in each of these columns. Returns their worst violation, each taken before its step. */
  stepColumns(state: L1State, order: Int32Array, penalty: number): number;
  /** SGD a row at a time, until `order` ends or the scale gets small. Returns how many rows it took. */
  learn?(scalars: SgdScalars, arrays: SgdArrays, order: Int32Array): number;
  release(): void;
}

export type LinearBackend = (stored: StoredRows) => RowLoops;
