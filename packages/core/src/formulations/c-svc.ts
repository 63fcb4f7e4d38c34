import { affine } from "@svm/linalg";
import type { Sample } from "@svm/model/internal";
import { costsOf, type Dual, signedBounds } from "./dual.js";

/**
 * C-SVC as a QP in β = yα: minimise ½βᵀKβ − yᵀβ with Σβ = 0 and each βᵢ between 0 and yᵢCᵢ.
 * The gradient is f(xᵢ) − b − yᵢ, and is −b on the margin. So the multiplier of Σβ = 0 is the intercept.
 */
export function cSvcDual({ targets: y, weights }: Sample, C: number): Dual {
  return {
    unit: 1,
    problem: { q: affine(y, -1), ...signedBounds(y, costsOf(weights, C)) },
    variables: (coef) => coef,
    solution: ({ x, multipliers }) => ({ coef: x, intercept: multipliers[0], C, epsilon: 0, total: 0, scale: 1 }),
  };
}
