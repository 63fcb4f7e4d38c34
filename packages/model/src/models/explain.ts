import type { TrainingFit } from "../decisions/training-fit.js";

/**
 * Where a row stands, and what the KKT conditions then say of y·f(x):
 * "inactive" has α = 0 and lies on or beyond its margin (≥ 1); "free" has 0 < α < C and lies on it (= 1);
 * "bounded" has α = C and lies on or short of it (≤ 1); "excluded" took no part, having weight 0 or another class.
 */
export type KktState = "inactive" | "free" | "bounded" | "excluded";

/** One training row as the KKT conditions see it. */
export interface RowExplanation {
  readonly alpha: number;
  /** ξ = max(0, 1 − y·f(x)). Over 1, the row is misclassified. */
  readonly slack: number;
  readonly state: KktState;
  /** f(x) */
  readonly decision: number;
}

export function explainRows(
  { members, targets, weights, coef, C }: TrainingFit,
  decisions: Float64Array,
): RowExplanation[] {
  const rows = Array.from(
    decisions,
    (decision): RowExplanation => ({ alpha: 0, slack: 0, state: "excluded", decision }),
  );
  for (const [k, row] of members.entries()) {
    const alpha = Math.abs(coef[k]);
    const state = alpha === 0 ? "inactive" : alpha < C * weights[k] ? "free" : "bounded";
    rows[row] = { alpha, slack: Math.max(0, 1 - targets[k] * decisions[row]), state, decision: decisions[row] };
  }
  return rows;
}
