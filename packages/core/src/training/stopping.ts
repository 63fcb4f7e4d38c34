// When a point is good enough: its KKT violation, together with what rounding may hide, must be within the tolerance.

import type { KernelSource } from "@svm/kernels/internal";
import type { Precision } from "@svm/linalg";
import type { StopReason } from "@svm/model";
import type { BoxPoint, BoxResult } from "@svm/qp/internal";
import type { Dual, Solution } from "../formulations/dual.js";
import type { Formulation } from "../formulations/formulation.js";
import {
  errorSpread,
  estimatedError,
  FLOAT32_SHARE,
  LEAST_SHARE,
  NOISE_FACTOR,
  SAMPLE_FACTOR,
  sampledError,
} from "./precision.js";
import { tightened } from "./tolerance.js";

export interface Rounding {
  readonly source: KernelSource;
  readonly members: Int32Array;
  /** For each member, about how far off its float64 kernel values can be. Most float32 fits never ask. */
  errors(): Float64Array;
  /** How much kernel values differ between rows. */
  readonly spread: number;
}

export interface Verdict {
  readonly solution: Solution;
  /** K · coef */
  readonly products: Float64Array;
  /** "hulls-meet": the two classes' hulls are no further apart than rounding, so there is no margin to scale by. */
  readonly stopReason: StopReason | "hulls-meet";
  /** The KKT violation that `tol` came to. */
  readonly allowed: number;
}

/** The rounding in a decision value at which a margin at ±1 is given up. A hard margin is worth more effort. */
const MOST_NOISE: Readonly<Partial<Record<Formulation["type"], number>>> = { "hard-margin": 0.25, "nu-svc": 1e-3 };

export class StoppingRule {
  readonly #dual: Dual;
  readonly #tol: number;
  readonly #precision: Precision;
  readonly #rounding: Rounding;
  readonly #mostNoise: number | undefined;
  #measured = { objective: NaN, error: 0 };

  constructor(formulation: Formulation, dual: Dual, tol: number, precision: Precision, rounding: Rounding) {
    this.#dual = dual;
    this.#tol = tol * dual.unit;
    this.#precision = precision;
    this.#rounding = rounding;
    this.#mostNoise = MOST_NOISE[formulation.type];
  }

  /** The violation that the solver may leave at this point, in its own units. */
  toleranceAt(point: BoxPoint): number {
    const { solution, allowed, hasNoMargin } = this.#judge(point);
    if (hasNoMargin) return Infinity;
    if (this.#precision === "f64") return allowed * solution.scale;
    // Where rounding has taken more than its share, a few more steps are far cheaper than float64.
    const isDone = point.violation <= FLOAT32_SHARE * allowed * solution.scale;
    const left = isDone
      ? Math.max(allowed - this.#float32Error(point, solution, allowed), LEAST_SHARE * allowed)
      : Infinity;
    return Math.min(FLOAT32_SHARE * allowed, left) * solution.scale;
  }

  verdictOn(result: BoxResult): Verdict {
    const { solution, noise, allowed, hasNoMargin } = this.#judge(result);
    const verdict = (stopReason: Verdict["stopReason"]): Verdict => ({
      solution,
      products: this.#productsAt(result, solution),
      stopReason,
      allowed,
    });
    const violation = result.violation / solution.scale;
    if (hasNoMargin) return verdict("hulls-meet");
    if (result.status === "maxIterations" || result.status === "timeLimit") return verdict(result.status);
    if (this.#mostNoise !== undefined && violation > 1) return verdict("hulls-meet");
    const worst =
      this.#precision === "f64"
        ? Math.max(violation, noise())
        : violation + this.#float32Error(result, solution, allowed);
    return verdict(worst <= allowed ? "converged" : "precision");
  }

  #judge(point: BoxPoint): { solution: Solution; noise: () => number; allowed: number; hasNoMargin: boolean } {
    const dual = this.#dual;
    const solution = dual.solution(point);
    const noise = (): number => NOISE_FACTOR * estimatedError(this.#rounding.errors(), solution.coef);
    // Each group has its own multiplier, so the violations of two can add up.
    const allowed = tightened(this.#tol, dual.unit, solution, this.#rounding.spread, noise) / point.multipliers.length;
    return { solution, noise, allowed, hasNoMargin: this.#mostNoise !== undefined && !(noise() < this.#mostNoise) };
  }

  #productsAt({ gradient }: BoxPoint, { coef, scale }: Solution): Float64Array {
    const { q } = this.#dual.problem;
    const products = new Float64Array(coef.length);
    for (let k = 0; k < products.length; k++) products[k] = (gradient[k] - q[k]) / scale;
    return products;
  }

  /** How far float32 may have moved the violation. Where a sample leaves doubt, every row near the margin is checked. */
  #float32Error(point: BoxPoint, solution: Solution, allowed: number): number {
    const { objective } = point;
    const { source, members } = this.#rounding;
    if (objective === this.#measured.objective) return this.#measured.error;
    const products = this.#productsAt(point, solution);
    let error = SAMPLE_FACTOR * sampledError(source, members, solution.coef, products);
    if (error > (1 - FLOAT32_SHARE) * allowed && error < SAMPLE_FACTOR * allowed && source.kind === "built-in") {
      const near = this.#rowsNearMargin(point, point.violation + 2 * error * solution.scale);
      error = errorSpread(source, members, solution.coef, products, near);
    }
    this.#measured = { objective, error };
    return error;
  }

  #rowsNearMargin({ gradient, multipliers }: BoxPoint, distance: number): Int32Array {
    const { groups } = this.#dual.problem;
    const size = this.#rounding.members.length;
    const rows: number[] = [];
    for (let i = 0; i < gradient.length; i++)
      if (Math.abs(gradient[i] + multipliers[groups ? groups[i] : 0]) <= distance) rows.push(i % size);
    return new Int32Array([...new Set(rows)]);
  }
}
