import { dot, range, sum } from "@svm/linalg";
import { type LinearProblem, primalAt } from "./problem.js";

const SAMPLE_ROWS = 1001;

/**
 * About the best constant f, and how far b must move to change the loss's slope by its whole size. The squared loss of
 * a regression grows steeper with the error, so its spread is 1 in any unit.
 */
export function targetScale({ targets, costs, loss }: LinearProblem): { centre: number; spread: number } {
  if (loss.isSigned) return { centre: 0, spread: 1 };
  if (!loss.isPiecewiseLinear) return { centre: dot(targets, costs) / sum(costs), spread: 1 };
  const counted = range(targets.length).filter((row) => costs[row] > 0);
  const size = Math.min(counted.length, SAMPLE_ROWS);
  const sample = Array.from(range(size), (k) => counted[Math.floor((k * counted.length) / size)]);
  const weightedMedian = (measure: (row: number) => number): number => {
    sample.sort((a, b) => measure(a) - measure(b));
    let k = 0;
    for (let half = sum(sample.map((row) => costs[row])) / 2; half > costs[sample[k]]; k++) half -= costs[sample[k]];
    return measure(sample[k]);
  };
  const centre = weightedMedian((row) => targets[row]);
  const deviation = (row: number): number => Math.abs(targets[row] - centre);
  return { centre, spread: weightedMedian(deviation) || sum(sample.map(deviation)) / size || 1 };
}

/**
 * With no free row, a range of intercepts is optimal: the loss is flat between two of its kinks. This returns the shift to the
 * middle of that range, which SMO also chooses. The present intercept may be up to `slack` outside the range.
 */
function middleShift(problem: LinearProblem, decisions: Float64Array, slack: number): number {
  const { design, targets, costs, loss, intercept } = problem;
  if (intercept !== "free" || !loss.isPiecewiseLinear) return 0;
  const total = sum(costs);
  for (const probe of [-slack, slack]) {
    if (Math.abs(design.loops.totalSlope(problem, decisions, probe)) > 1e-12 * total) continue;
    const kinks = [-loss.epsilon, loss.epsilon].flatMap((side) =>
      Array.from(targets, (t, row) => t + side - decisions[row]).filter((_, row) => costs[row] > 0),
    );
    const below = kinks.reduce((most, kink) => (kink <= probe ? Math.max(most, kink) : most), -Infinity);
    const above = kinks.reduce((least, kink) => (kink > probe ? Math.min(least, kink) : least), Infinity);
    if (Number.isFinite(above - below)) return (below + above) / 2;
  }
  return 0;
}

/** The intercept to report, for the rows as they were given, with its objective. `decisions` are those at `intercept`. */
export function finalIntercept(
  problem: LinearProblem,
  point: { readonly weights: Float64Array; readonly intercept: number; readonly primalObjective: number },
  decisions: Float64Array,
  slack: number,
): { intercept: number; primalObjective: number } {
  const { weights, intercept, primalObjective } = point;
  const shifted = intercept + middleShift(problem, decisions, slack + 1e-9);
  const atMiddle = shifted === intercept ? Infinity : primalAt(problem, weights, shifted, decisions);
  const isNoWorse = atMiddle <= primalObjective * (1 + 1e-12);
  return {
    intercept: problem.design.uncentre(weights, isNoWorse ? shifted : intercept),
    primalObjective: isNoWorse ? atMiddle : primalObjective,
  };
}
