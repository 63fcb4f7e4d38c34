// The primal and dual of every machine, in one form. Each coefficient βᵢ has a range, and f pays at the range's ends
// for each unit that it falls short of, or overshoots, the target tᵢ by more than ε:
//
//     primal   ½‖w‖² + Σ upperᵢ·max(0, tᵢ − fᵢ − ε) + Σ |lowerᵢ|·max(0, fᵢ − tᵢ − ε) + total·b
//     dual     Σ βᵢtᵢ − ε Σ|βᵢ| − ½‖w‖²     with Σβ = total
//
// For two classes, where t = y and one end of each range is 0, that is the hinge loss and Σα − ½‖w‖².

import type { Fit, ModelKind } from "@svm/model/internal";

/** How near the optimum a model is, worked out from its coefficients alone. */
export interface Certificate {
  /** For a hard margin, that of w scaled until every row clears the margin: infinite if no scale does. */
  readonly primalObjective: number;
  readonly dualObjective: number;
  /** Primal less dual: the objective is at most this far from its optimum. */
  readonly dualityGap: number;
  /** The worst violation of the KKT conditions, in the measure that `tol` bounds. */
  readonly kktViolation: number;
  /** How far the multipliers are outside their bounds or off their sum. The gap proves nothing unless this is only rounding. */
  readonly infeasibility: number;
}

export type Assessment = Certificate & { readonly normSquared: number };

export function assess(kind: ModelKind, fit: Fit): Assessment {
  const { targets, weights, coef, decisions, intercept, C, epsilon, total } = fit;
  // ‖w‖² = Σ βᵢ(fᵢ − b). Where Σβ = 0 any constant serves as b, and one near the fᵢ cancels least.
  let first = 0;
  while (coef[first] === 0) first++;
  const level = total === 0 ? (decisions[first] ?? 0) : intercept;
  let normSquared = 0;
  let loss = 0;
  let gain = 0;
  let balance = -total;
  let infeasibility = 0;
  let leastRising = Infinity;
  let mostFalling = -Infinity;
  let clearance = Infinity;
  for (let i = 0; i < coef.length; i++) {
    const beta = coef[i];
    const cost = weights[i] === 0 ? 0 : C * weights[i];
    const lower = kind === "regressor" || targets[i] < 0 ? -cost : 0;
    const upper = kind !== "classifier" || targets[i] > 0 ? cost : 0;
    const residual = decisions[i] - targets[i];
    normSquared += beta * (decisions[i] - level);
    gain += beta * (targets[i] - (total === 0 ? level : 0)) - epsilon * Math.abs(beta);
    balance += beta;
    if (!(beta >= lower && beta <= upper)) infeasibility = Math.max(infeasibility, lower - beta, beta - upper);
    if (residual < -epsilon) loss += upper * (-residual - epsilon);
    if (residual > epsilon) loss -= lower * (residual - epsilon);
    if (beta < upper) leastRising = Math.min(leastRising, residual + (beta < 0 ? -epsilon : epsilon));
    if (beta > lower) mostFalling = Math.max(mostFalling, residual + (beta > 0 ? epsilon : -epsilon));
    if (cost === Infinity) clearance = Math.min(clearance, targets[i] * decisions[i]);
  }
  const hardPrimal = clearance > 0 ? normSquared / (2 * clearance ** 2) : Infinity;
  const primalObjective = C === Infinity ? hardPrimal : normSquared / 2 + loss + total * intercept;
  const dualObjective = gain - normSquared / 2;
  return {
    primalObjective,
    dualObjective,
    dualityGap: Math.max(primalObjective - dualObjective, 0),
    kktViolation: Math.max(0, mostFalling - leastRising, mostFalling, -leastRising),
    infeasibility: Math.max(infeasibility, Math.abs(balance)),
    normSquared,
  };
}
