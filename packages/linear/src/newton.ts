// Finishes the problems on which coordinate descent crawls: a large C, or few, correlated columns.
//
// It is the augmented Lagrangian method. A proximal term ‖β − β₀‖²/2σ in the dual rounds off the loss's kinks, so that
// each row's β is a clipped linear function of its f. The smooth primal that remains has the gradient w − Σ βᵢxᵢ, and the
// Hessian I + Σ sᵢxᵢxᵢᵀ over the rows whose β is not clipped. Newton's method minimises it, β₀ moves to β, and σ grows. A
// squared loss has no kink, so its σ starts large.

import { dot, gather, sum } from "@svm/linalg";
import { conjugateGradients } from "./conjugate-gradients.js";
import { finalIntercept, targetScale } from "./intercept.js";
import {
  balance,
  dualAt,
  isWithin,
  type LinearLimits,
  type LinearProblem,
  type LinearSolution,
  limitReached,
  primalAt,
  rangesOf,
  vectorOf,
} from "./problem.js";

/** σ is per unit of C, and these are over the spread of the targets. */
const [FIRST_SIGMA, LAST_SIGMA, SIGMA_GROWTH] = [3, 1e8, 3];
/** β₀ moves once the gradient's part of the duality gap is below this share of the rest, or after so many steps. */
const [INNER_SHARE, MAX_INNER_STEPS] = [0.3, 40];
const MAX_LINE_STEPS = 40;

/** The smoothed loss of every row. */
class Smoothing {
  readonly centre: Float64Array;
  readonly beta: Float64Array;
  /** −dβ/df, which is 0 where β is clipped. */
  readonly curvature: Float64Array;
  sigma: number;
  readonly #problem: LinearProblem;
  readonly #lower: Float64Array;
  readonly #upper: Float64Array;

  constructor(problem: LinearProblem, start: Float64Array, sigma: number) {
    this.#problem = problem;
    this.centre = start.slice();
    this.beta = new Float64Array(start.length);
    this.curvature = new Float64Array(start.length);
    ({ lower: this.#lower, upper: this.#upper } = rangesOf(problem));
    this.sigma = sigma;
  }

  /** Sets β and the curvatures for the decisions f + step · change, and returns Σ β · change. */
  moveTo(f: Float64Array, change: Float64Array, step: number): number {
    const { targets, costs, loss } = this.#problem;
    const { centre, beta, curvature, sigma } = this;
    const damping = 1 / (1 + sigma * loss.softness);
    let total = 0;
    for (let row = 0; row < beta.length; row++) {
      const rate = sigma * costs[row];
      const pull = centre[row] + rate * (targets[row] - f[row] - step * change[row]);
      const free = damping * (pull - Math.max(-rate * loss.epsilon, Math.min(pull, rate * loss.epsilon)));
      beta[row] = Math.max(this.#lower[row], Math.min(free, this.#upper[row]));
      curvature[row] = beta[row] === free && free !== 0 ? damping * rate : 0;
      total += beta[row] * change[row];
    }
    return total;
  }
}

/** Goes on from `start`, whose epochs count. A Newton step counts by the rows that it reads. */
export function finishByNewton(problem: LinearProblem, limits: LinearLimits, start: LinearSolution): LinearSolution {
  const { design, targets, costs, loss, intercept: mode } = problem;
  const { rows, width, mean } = design;
  const spread = targetScale(problem).spread;
  const smooth = new Smoothing(problem, start.dualCoef, (loss.isPiecewiseLinear ? FIRST_SIGMA : LAST_SIGMA) / spread);
  const { beta } = smooth;
  // w, and then b for the centred rows.
  const point = new Float64Array(width + 1);
  point.set(start.weights);
  point[width] = start.intercept - design.uncentre(start.weights, 0);
  const weights = point.subarray(0, width);
  const ridge = +(mode === "penalized");
  const [f, change] = [new Float64Array(rows), new Float64Array(rows)];
  let best = start;
  for (let epochs = start.epochs, innerSteps = 0; ; innerSteps++) {
    const primalObjective = primalAt(problem, weights, point[width], f);
    smooth.moveTo(f, change, 0);
    const vector = vectorOf(design, beta);
    const gradient = point.slice();
    for (let j = 0; j < width; j++) gradient[j] -= vector.sum[j] - vector.total * mean[j];
    gradient[width] = mode === "none" ? 0 : ridge * point[width] - vector.total;

    const dualCoef = beta.slice();
    balance(problem, dualCoef, vector);
    const dualObjective = dualAt(problem, dualCoef, vector);
    if (dualObjective > best.dualObjective) best = { ...best, dualCoef, dualObjective };
    if (primalObjective < best.primalObjective) {
      const settled = finalIntercept(problem, { weights, intercept: point[width], primalObjective }, f.slice(), 0);
      best = { ...best, weights: weights.slice(), ...settled };
    }
    const epoch = Math.ceil(epochs);
    limits.onProgress?.({ epoch, primalObjective: best.primalObjective, dualObjective: best.dualObjective });
    const isDone = isWithin(problem, limits.tol, best.primalObjective, best.dualObjective);
    const stopReason = isDone ? "converged" : limitReached(epochs, limits);
    if (stopReason) return { ...best, epochs: Math.min(epoch, limits.maxEpochs), stopReason };

    let slackness = 0;
    for (let row = 0; row < rows; row++) {
      if (costs[row] === 0) continue;
      const paid = costs[row] * loss.value(f[row], targets[row]);
      slackness += paid + beta[row] * f[row] - loss.gain(beta[row], targets[row], costs[row]);
    }
    epochs++;
    if (
      innerSteps > 0 &&
      (primalObjective - dualObjective <= (1 + INNER_SHARE) * slackness || innerSteps > MAX_INNER_STEPS)
    ) {
      smooth.centre.set(beta);
      if (innerSteps <= MAX_INNER_STEPS) smooth.sigma = Math.min(SIGMA_GROWTH * smooth.sigma, LAST_SIGMA / spread);
      innerSteps = -1;
      continue;
    }

    const { direction, visits } = newtonDirection(problem, smooth.curvature, gradient, limits.deadline);
    epochs += visits / rows;
    const along = direction.subarray(0, width);
    design.multiply(along, change, direction[width] - dot(along, mean));
    const slope = dot(weights, along) + ridge * point[width] * direction[width];
    const bend = dot(along, along) + ridge * direction[width] ** 2;
    const step = rootOf((step) => slope + step * bend - smooth.moveTo(f, change, step), dot(gradient, direction));
    for (let j = 0; j <= width; j++) point[j] += step * direction[j];
  }
}

/** Solves H · direction = −gradient. `visits` counts the rows that were read. */
function newtonDirection(
  { design, intercept: mode }: LinearProblem,
  curvature: Float64Array,
  gradient: Float64Array,
  deadline: number,
): { direction: Float64Array; visits: number } {
  const { width, mean } = design;
  const free = design.all.filter((row) => curvature[row] > 0);
  const weights = gather(curvature, free);
  const total = sum(weights);
  // With no free row nothing else gives b a curvature. The line search corrects the length of its step.
  const ridge = mode === "free" && total > 0 ? 0 : 1;
  const diagonal = new Float64Array(width + 1);
  diagonal.set(design.centredSquares(free, weights).map((squares) => 1 + squares));
  diagonal[width] = ridge + total;
  const products = new Float64Array(free.length);
  let visits = free.length;
  const timesHessian = (v: Float64Array, out: Float64Array): void => {
    const along = v.subarray(0, width);
    design.multiply(along, products, v[width] - dot(along, mean), free);
    for (let k = 0; k < products.length; k++) products[k] *= weights[k];
    const pushed = sum(products);
    for (let j = 0; j < width; j++) out[j] = v[j] - pushed * mean[j];
    design.addRows(products, out.subarray(0, width), free);
    out[width] = mode === "none" ? 0 : ridge * v[width] + pushed;
    visits += free.length;
  };
  const downhill = gradient.map((entry) => -entry);
  return { direction: conjugateGradients(timesHessian, diagonal, downhill, deadline), visits };
}

/** Nearly the root of a rising function that is `atZero` at 0, by the Illinois method from a first guess of 1. */
function rootOf(slopeAt: (step: number) => number, atZero: number): number {
  if (!(atZero < 0)) return 0;
  let [low, atLow, high, atHigh, step, side] = [0, atZero, Infinity, Infinity, 1, 0];
  for (let tries = 0; tries < MAX_LINE_STEPS; tries++) {
    const slope = slopeAt(step);
    if (Math.abs(slope) <= -0.01 * atZero) return step;
    if (slope < 0) [low, atLow, atHigh] = [step, slope, side < 0 ? atHigh / 2 : atHigh];
    else [high, atHigh, atLow] = [step, slope, side > 0 ? atLow / 2 : atLow];
    side = Math.sign(slope);
    step = high === Infinity ? 4 * step : (low * atHigh - high * atLow) / (atHigh - atLow);
  }
  return low;
}
