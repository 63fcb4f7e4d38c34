// The primal and dual of every machine, in one form. Each coefficient βᵢ has a range, and f pays at the range's ends
// for each unit that it falls short of, or overshoots, the target tᵢ by more than ε:
//
//     primal   ½‖w‖² + Σ upperᵢ·max(0, tᵢ − fᵢ − ε) + Σ |lowerᵢ|·max(0, fᵢ − tᵢ − ε) + total·b
//     dual     Σ βᵢtᵢ − ε Σ|βᵢ| − ½‖w‖²     with Σβ = total
//
// For two classes, where t = y and one end of each range is 0, that is the hinge loss and Σα − ½‖w‖².

import type { Fit } from "../models/sample.js";
import type { ModelKind } from "../models/state.js";
import { costsOf, signedBounds } from "./dual.js";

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

export function assess(kind: ModelKind, fit: Fit): Certificate & { readonly normSquared: number } {
  const { targets, coef, decisions, intercept, epsilon, total } = fit;
  const costs = costsOf(fit.weights, fit.C);
  const { lower, upper } =
    kind === "classifier"
      ? signedBounds(targets, costs)
      : { lower: costs.map((cost) => (kind === "regressor" ? -cost : 0)), upper: costs };
  // ‖w‖² = Σ βᵢ(fᵢ − b). Where Σβ = 0 any constant serves as b, and one near the fᵢ cancels least.
  const level = total === 0 ? (decisions[coef.findIndex((beta) => beta !== 0)] ?? 0) : intercept;
  let [normSquared, loss, gain, balance, infeasibility] = [0, 0, 0, -total, 0];
  let [leastRising, mostFalling, clearance] = [Infinity, -Infinity, Infinity];
  for (let i = 0; i < coef.length; i++) {
    const beta = coef[i];
    const residual = decisions[i] - targets[i];
    normSquared += beta * (decisions[i] - level);
    gain += beta * (targets[i] - (total === 0 ? level : 0)) - epsilon * Math.abs(beta);
    balance += beta;
    infeasibility = Math.max(infeasibility, lower[i] - beta, beta - upper[i]);
    if (residual < -epsilon) loss += upper[i] * (-residual - epsilon);
    if (residual > epsilon) loss -= lower[i] * (residual - epsilon);
    if (beta < upper[i]) leastRising = Math.min(leastRising, residual + (beta < 0 ? -epsilon : epsilon));
    if (beta > lower[i]) mostFalling = Math.max(mostFalling, residual + (beta > 0 ? epsilon : -epsilon));
    if (costs[i] > 0) clearance = Math.min(clearance, targets[i] * decisions[i]);
  }
  const hardPrimal = clearance > 0 ? normSquared / (2 * clearance ** 2) : Infinity;
  const primalObjective = fit.C === Infinity ? hardPrimal : normSquared / 2 + loss + total * intercept;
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
