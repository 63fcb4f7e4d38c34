// A machine is one decision function of a model. A model of 1,000 classes has half a million, so each is one flat object.

import type { Sigmoid } from "../calibration/sigmoid.js";
import type { Report } from "./report.js";

/** The constants of the primal problem that a machine solves. A ν machine gives those of its equivalent C problem. */
export interface Primal {
  readonly C: number;
  /** The tube's half width, for a regression. */
  readonly epsilon: number;
  /** What the coefficients add up to: 0, except in a one-class problem. */
  readonly total: number;
}

/** What every machine has. */
export interface Machine {
  readonly intercept: number;
  /** ‖w‖², or `null` where it does not exist (an indefinite kernel) or was not computed. */
  readonly normSquared: number | null;
  /** `null` unless probabilities were calibrated. */
  readonly sigmoid: Sigmoid | null;
}

/** The dual coefficients that are not zero. */
export interface DualCoefficients {
  /** Positions among the model's support vectors, in ascending order. */
  readonly support: Int32Array;
  readonly coef: Float64Array;
}

/** f(x) = Σ coefᵢ K(xᵢ, x) + intercept */
export interface KernelMachine extends Machine, DualCoefficients, Pick<Primal, "total"> {}

/** A kernel machine that was fitted here, so that its problem and its report are known. */
export interface FittedKernelMachine extends KernelMachine, Primal {
  readonly report: Report;
}

/** f(x) = w·x + intercept, as a linear estimator fits it. */
export interface Hyperplane extends Machine, Omit<Primal, "total"> {
  /** w, by position in the model's `form.columns`. */
  readonly weights: Float64Array;
  readonly report: Report;
}

export interface DualHyperplane extends Hyperplane, DualCoefficients {}
