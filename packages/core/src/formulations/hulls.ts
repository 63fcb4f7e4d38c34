// Two classes' convex hulls in feature space, and the shortest vector w between them. The boundary bisects it.

import { affine, sum } from "@svm/linalg";
import type { Sample } from "@svm/model/internal";
import { costsOf, type Dual, rescaled, signedBounds } from "./dual.js";

/**
 * Minimise ½βᵀKβ = ½‖w‖², where each class's α add up to `mass` and none is over `cap` × its weight. The gradient is
 * w·φ(xᵢ), and on the two margins it is ±r − b. Dividing by r gives the machine with margins at ±1.
 */
function nearestPoints({ targets: y, weights }: Sample, mass: number, cap: number): Dual {
  return {
    unit: 1,
    problem: {
      q: new Float64Array(y.length),
      ...signedBounds(y, costsOf(weights, cap)),
      groups: new Int32Array(affine(y, 0.5, 0.5)),
      sums: Float64Array.of(-mass, mass),
    },
    variables: (coef) => rescaled(coef, 2 * mass),
    solution({ x, objective, multipliers: [negative, positive] }) {
      // r ≥ ‖w‖²/Σα at the optimum, with equality if no row has slack. The bound keeps r positive on the way there.
      const least = Math.abs(objective) / mass;
      const found = cap === Infinity ? 0 : (negative - positive) / 2;
      // An indefinite kernel, whose ‖w‖² can be negative, obeys no such bound.
      const r = objective < 0 && found > 0 ? found : Math.max(found, least);
      const inverse = 1 / r;
      const intercept = (inverse * (negative + positive)) / 2;
      return { coef: affine(x, inverse), intercept, C: cap * inverse, epsilon: 0, total: 0, scale: r };
    },
  };
}

/** Hard margin. Unlike the dual with C = ∞, this problem always has a minimum: it is 0 exactly when the hulls meet. */
export function hardMarginDual(sample: Sample): Dual {
  return nearestPoints(sample, 1, Infinity);
}

/** ν-SVC. The cap shrinks each hull until it takes at least a share ν of all rows to reach its edges. */
export function nuSvcDual(sample: Sample, nu: number): Dual {
  const classWeight = (sign: number): number => sum(sample.weights.filter((_, i) => sample.targets[i] === sign));
  // At the largest ν, rounding must not ask for more than the smaller class has.
  return nearestPoints(sample, Math.min((nu * sum(sample.weights)) / 2, classWeight(-1), classWeight(1)), 1);
}
