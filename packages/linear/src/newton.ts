// Newton's method, for many short rows, and for the problems on which coordinate descent crawls: a large C, or correlated
// columns.
//
// It is the augmented Lagrangian method. A proximal term ‖β − β₀‖²/2σ in the dual rounds off the loss's kinks, so that
// each row's β is a clipped linear function of its f. The smooth primal that remains has the gradient w − Σ βᵢxᵢ, and the
// Hessian I + Σ sᵢxᵢxᵢᵀ over the rows whose β is not clipped. Newton's method minimises it, β₀ moves to β, and σ grows. A
// squared loss has no kink, so its σ starts large.

import { dot } from "@svm/linalg";
import type { Smoothing } from "./backends/backend.js";
import { finalIntercept, targetScale } from "./intercept.js";
import { NewtonDirections } from "./newton-direction.js";
import {
  balance,
  dualAt,
  isWithin,
  type LinearLimits,
  type LinearProblem,
  type LinearSolution,
  limitReached,
  penaltyAt,
  primalAt,
  vectorOf,
} from "./problem.js";

/** σ is per unit of C, and these are over the spread of the targets. */
const FIRST_SIGMA = 3;
const LAST_SIGMA = 1e8;
const SIGMA_GROWTH = 3;
/** From a constant, this curves the loss of nearly every row. So the first step is a least-squares fit, in any units. */
const COLD_SIGMA = 0.9;
/** β₀ moves once the gradient's part of the duality gap is below this share of the rest, or after so many steps. */
const INNER_SHARE = 0.3;
const MAX_INNER_STEPS = 40;
const MAX_LINE_STEPS = 40;

/** Goes on from `start`, whose epochs count, or else from the best constant. A step counts by the rows that it reads. */
export function solveByNewton(problem: LinearProblem, limits: LinearLimits, start?: LinearSolution): LinearSolution {
  const { design, loss, intercept: mode } = problem;
  const { loops, rows, width, mean } = design;
  const { centre, spread } = targetScale(problem);
  const smoothing: Smoothing = {
    centre: start?.dualCoef.slice() ?? new Float64Array(rows),
    decisions: new Float64Array(rows),
    change: new Float64Array(rows),
    beta: new Float64Array(rows),
    curvature: new Float64Array(rows),
  };
  const { decisions, change, beta } = smoothing;
  // w, and then b for the centred rows.
  const point = new Float64Array(width + 1);
  point.set(start?.weights ?? []);
  point[width] = start ? start.intercept - design.uncentre(start.weights, 0) : mode === "free" ? centre : 0;
  const weights = point.subarray(0, width);
  const ridge = +(mode === "penalized");
  const directions = new NewtonDirections(problem);
  const firstSigma = (loss.isPiecewiseLinear ? FIRST_SIGMA : LAST_SIGMA) / spread;
  let sigma = start || !loss.isPiecewiseLinear ? firstSigma : COLD_SIGMA / spread;
  let primalObjective = primalAt(problem, weights, point[width], decisions);
  let primal = { point: point.slice(), objective: primalObjective };
  const feasible = new Float64Array(rows);
  const dual = { coef: smoothing.centre.slice(), objective: start?.dualObjective ?? 0 };
  for (let passes = start?.epochs ?? 0, innerSteps = 0; ; innerSteps++) {
    loops.smooth(problem, smoothing, sigma, 0);
    const vector = vectorOf(design, beta);
    const pulls = vector.toArray(mean);
    const gradient = point.slice();
    for (let j = 0; j < width; j++) gradient[j] -= pulls[j];
    gradient[width] = mode === "none" ? 0 : ridge * point[width] - vector.total;
    // Σ Cᵢ loss + βᵢfᵢ − gain: the part of the gap that would remain where the gradient is 0.
    const paid = primalObjective - penaltyAt(problem, weights, point[width]);
    const slackness = paid + dot(weights, pulls) + point[width] * vector.total - loops.totalGain(problem, beta);

    feasible.set(beta);
    balance(problem, feasible, vector);
    const dualObjective = dualAt(problem, feasible, vector);
    if (dualObjective > dual.objective) {
      dual.coef.set(feasible);
      dual.objective = dualObjective;
    }
    if (primalObjective < primal.objective) primal = { point: point.slice(), objective: primalObjective };
    const epochs = passes + directions.visits / rows;
    limits.onProgress?.({ epoch: Math.ceil(epochs), primalObjective: primal.objective, dualObjective: dual.objective });
    const isDone = isWithin(problem, limits.tol, primal.objective, dual.objective);
    const stopReason = isDone ? "converged" : limitReached(epochs, limits);
    if (stopReason) {
      const best = { weights: primal.point.slice(0, width), intercept: primal.point[width] };
      if (primalObjective !== primal.objective) primalAt(problem, best.weights, best.intercept, decisions);
      return {
        weights: best.weights,
        ...finalIntercept(problem, { ...best, primalObjective: primal.objective }, decisions, 0),
        dualCoef: dual.coef,
        dualObjective: dual.objective,
        epochs: Math.min(Math.ceil(epochs), limits.maxEpochs),
        stopReason,
      };
    }

    passes++;
    const isSolved = primalObjective - dualObjective <= (1 + INNER_SHARE) * slackness;
    if (innerSteps > 0 && (isSolved || innerSteps > MAX_INNER_STEPS)) {
      smoothing.centre.set(beta);
      if (innerSteps <= MAX_INNER_STEPS) sigma = Math.min(SIGMA_GROWTH * sigma, LAST_SIGMA / spread);
      innerSteps = -1;
      continue;
    }

    const direction = directions.solve(smoothing.curvature, gradient, limits.deadline);
    const along = direction.subarray(0, width);
    loops.multiply(design.all, along, direction[width] - dot(along, mean), change);
    const slope = dot(weights, along) + ridge * point[width] * direction[width];
    const bend = dot(along, along) + ridge * direction[width] ** 2;
    const slopeAt = (step: number): number => slope + step * bend - loops.smooth(problem, smoothing, sigma, step);
    const step = rootOf(slopeAt, dot(gradient, direction));
    for (let j = 0; j <= width; j++) point[j] += step * direction[j];
    primalObjective = primalAt(problem, weights, point[width], decisions);
    sigma = Math.max(sigma, firstSigma);
  }
}

/** Nearly the root of a rising function that is `atZero` at 0, by the Illinois method from a first guess of 1. */
function rootOf(slopeAt: (step: number) => number, atZero: number): number {
  if (!(atZero < 0)) return 0;
  let low = 0;
  let atLow = atZero;
  let high = Infinity;
  let atHigh = Infinity;
  let step = 1;
  let side = 0;
  for (let tries = 0; tries < MAX_LINE_STEPS; tries++) {
    let slope = slopeAt(step);
    if (Math.abs(slope) <= -0.01 * atZero) {
      // A small slope may be far past the root, where the loss has flattened. By convexity, this shows a net descent.
      if (slope <= 0 || slopeAt(step / 2) < -slope) return step;
      slope = -atLow;
    }
    if (slope < 0) [low, atLow, atHigh] = [step, slope, side < 0 ? atHigh / 2 : atHigh];
    else [high, atHigh, atLow] = [step, slope, side > 0 ? atLow / 2 : atLow];
    side = Math.sign(slope);
    step = high === Infinity ? 4 * step : (low * atHigh - high * atLow) / (atHigh - atLow);
  }
  return low;
}
