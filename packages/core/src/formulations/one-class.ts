import { sum } from "@svm/linalg";
import type { Sample } from "@svm/model/internal";
import { type Dual, rescaled } from "./dual.js";

/**
 * One class: minimise ½αᵀKα with Σα = ν × rows and each αᵢ between 0 and its weight. The gradient is w·φ(xᵢ), and the
 * boundary is where that equals ρ = −b.
 */
export function oneClassDual({ weights }: Sample, nu: number): Dual {
  const total = nu * sum(weights);
  const zeros = new Float64Array(weights.length);
  return {
    unit: 1,
    problem: { q: zeros, lower: zeros, upper: weights, sums: Float64Array.of(total) },
    variables: (coef) => rescaled(coef, total),
    solution({ x, gradient, multipliers }) {
      // Rows on the boundary are within tol of it. The lowest of them sets ρ, so all are inliers and ν bounds the outliers.
      const rho = gradient.reduce(
        (least, slope, i) => (x[i] < weights[i] ? Math.min(least, slope) : least),
        -multipliers[0],
      );
      return { coef: x, intercept: -rho, C: 1, epsilon: 0, total, scale: 1 };
    },
  };
}
