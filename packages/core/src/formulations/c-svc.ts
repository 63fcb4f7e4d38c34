import type { Dual, Sample } from "./dual.js";

/**
 * C-SVC as a QP in β = yα: minimise ½βᵀKβ − yᵀβ with Σβ = 0 and each βᵢ between 0 and yᵢCᵢ.
 * The gradient is f(xᵢ) − b − yᵢ, and is −b on the margin. So the multiplier of Σβ = 0 is the intercept.
 */
export function cSvcDual({ targets: y, weights }: Sample, C: number): Dual {
  const costs = weights.map((weight) => C * weight);
  return {
    bounds: costs,
    problem: (K) => ({
      P: K,
      q: y.map((sign) => -sign),
      lower: costs.map((cost, i) => (y[i] < 0 ? -cost : 0)),
      upper: costs.map((cost, i) => (y[i] > 0 ? cost : 0)),
    }),
    variables: (coef) => coef,
    solution: ({ x, multipliers, objective, gap }) => ({
      coef: x,
      intercept: multipliers[0],
      dualObjective: -objective,
      dualityGap: gap,
      C,
    }),
  };
}
