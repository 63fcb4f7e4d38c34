// Working-set SMO. Each round takes a few hundred of the worst violators, solves that small problem roughly, and then
// updates the gradient once, for the variables that moved. That one product is nearly all the work, and it is the part
// that SIMD and threads can do.

import type { BoxDescent, Limits, SmoStatus } from "../box/descent.js";
import { findExtremes, resolution } from "../optimality.js";
import { Selector } from "./select.js";
import { Shrinker } from "./shrink.js";
import { Subproblem } from "./subproblem.js";

/** A working set is solved to this share of the violation that it began with. More would be undone by the next set. */
const ROUND_REDUCTION = 0.2;
/** A set of all the active variables has no such rival, and ends its round only to shrink. */
const WHOLE_REDUCTION = 0.05;
const ROUND_STEPS_PER_VARIABLE = 10;
/** A step costs as much as its set is large, so a large set ends its round sooner, and has the chance to shrink. */
const ROUND_WORK = 2 ** 21;
/** Shrinking a set this small saves less than it costs. */
const SMALL_SET = 128;

export function descendByPairs(
  descent: BoxDescent,
  { tol, maxIterations, deadline, onProgress }: Limits,
  takesNewtonSteps: boolean,
): SmoStatus {
  const { problem, x, gradient } = descent;
  const capacity = Math.min(x.length, Math.max(problem.P.workingSetSize ?? 512, 2));
  const shrinker = new Shrinker(problem);
  const selector = new Selector(problem, capacity);
  const subproblem = new Subproblem(problem, capacity, takesNewtonSteps);
  let isStuck = false;
  let isFutile = false;
  const stop = (status: SmoStatus): SmoStatus => {
    shrinker.restore(x, gradient);
    return status;
  };
  try {
    for (;;) {
      const extremes = findExtremes(problem, x, gradient, shrinker.active);
      const { violation } = extremes;
      if (violation <= Math.max(tol, resolution(extremes)) || isStuck || violation === Infinity) {
        if (!shrinker.isShrunk) return violation <= tol ? "optimal" : "stalled";
        // Nothing has moved since the variables were last brought back, and nothing would this time.
        if (isFutile) return stop("stalled");
        shrinker.restore(x, gradient);
        [isFutile, isStuck] = [true, false];
        continue;
      }
      if (descent.iterations >= maxIterations) return stop("maxIterations");
      if (performance.now() >= deadline) return stop("timeLimit");
      onProgress?.({ iterations: descent.iterations, violation });

      if (shrinker.active.length > Math.min(capacity, SMALL_SET))
        shrinker.shrink(x, gradient, extremes, shrinker.active.length <= capacity);
      const set = selector.next(x, gradient, shrinker.active, extremes);
      const isWhole = set.length === shrinker.active.length;
      const roundTol = Math.max(
        (isWhole ? WHOLE_REDUCTION : ROUND_REDUCTION) * violation,
        tol / 2,
        resolution(extremes),
      );
      const maxSteps = Math.min(
        ROUND_STEPS_PER_VARIABLE * capacity,
        Math.ceil(ROUND_WORK / set.length),
        maxIterations - descent.iterations,
      );
      subproblem.load(set, x, gradient, extremes);
      const result = subproblem.solve(x, roundTol, maxSteps);
      const { steps, moved, changes, unbounded } = result;
      descent.iterations += steps;
      isStuck = moved.length === 0;
      selector.noteMoved(moved.length);
      if (isWhole) subproblem.updateGradient(result, gradient);
      else if (!isStuck) problem.P.addProduct(shrinker.active, moved, changes, gradient);
      isFutile &&= isStuck;
      if (unbounded) return stop("unbounded");
    }
  } finally {
    subproblem.release();
  }
}
