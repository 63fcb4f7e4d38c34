import { gather, range } from "@svm/linalg";
import { changesBetween } from "../box/descent.js";
import type { CheckedBoxProblem } from "../box-problem.js";
import type { Extremes } from "../optimality.js";

/** Variables that were set aside together, and the variables that were still active then, with their values. */
interface Layer {
  readonly shrunk: Int32Array;
  readonly stayed: Int32Array;
  readonly before: Float64Array;
}

/** Each layer costs a product when it is restored, so one must set aside at least this share of the active variables. */
const WORTHWHILE_SHARE = 0.2;
/** Where the active variables are one working set, a layer also costs that set its rows of P. */
const ONE_SET_SHARE = 0.6;

/**
 * Sets aside variables that sit at a bound and are pushed against it. Their gradient goes stale, and is caught up later
 * from the net change of the others, which is never more work than following each step.
 */
export class Shrinker {
  active: Int32Array;
  readonly #problem: CheckedBoxProblem;
  readonly #spare: Int32Array;
  #layers: Layer[] = [];

  constructor(problem: CheckedBoxProblem) {
    this.#problem = problem;
    this.active = range(problem.q.length);
    this.#spare = new Int32Array(problem.q.length);
  }

  get isShrunk(): boolean {
    return this.#layers.length > 0;
  }

  shrink(x: Float64Array, gradient: Float64Array, { leastRising, mostFalling }: Extremes, isOneSet: boolean): void {
    const { lower, upper, groups } = this.#problem;
    const { active } = this;
    // Both lists fill one array, from its two ends.
    const sorted = this.#spare.subarray(0, active.length);
    let staying = 0;
    let firstSettled = active.length;
    for (let k = 0; k < active.length; k++) {
      const i = active[k];
      const isSettled =
        x[i] === lower[i]
          ? gradient[i] > mostFalling[groups[i]] || x[i] === upper[i]
          : x[i] === upper[i] && gradient[i] < leastRising[groups[i]];
      sorted[isSettled ? --firstSettled : staying++] = i;
    }
    if (staying > (1 - (isOneSet ? ONE_SET_SHARE : WORTHWHILE_SHARE)) * active.length) return;
    this.active = sorted.slice(0, staying);
    this.#layers.push({ shrunk: sorted.slice(staying).reverse(), stayed: this.active, before: gather(x, this.active) });
  }

  /** Makes every variable active, and its gradient current. */
  restore(x: Float64Array, gradient: Float64Array): void {
    for (const { shrunk, stayed, before } of this.#layers) {
      const { moved, changes } = changesBetween(stayed, before, gather(x, stayed));
      if (moved.length > 0) this.#problem.P.addProduct(shrunk, moved, changes, gradient);
    }
    this.#layers = [];
    this.active = range(x.length);
  }
}
