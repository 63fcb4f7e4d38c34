// The solvers as plain functions of (X, y, options).

import {
  BOOLEAN,
  COUNT,
  checkOptions,
  type MatrixLike,
  NON_NEGATIVE,
  oneOf,
  POSITIVE,
  type Rules,
  SvmError,
  sum,
} from "@svm/linalg";
import { wasmLinear } from "./backends/wasm.js";
import { Design } from "./design.js";
import { byColumn, checkData, limitsOf, RUN_RULES, type RunOptions } from "./input.js";
import { type LossName, lossOf } from "./losses.js";
import { type PerceptronProgress, type PerceptronSolution, perceptronEpochs, trainPerceptron } from "./perceptron.js";
import { defaultEpochs, type InterceptMode, type LinearProgress, type LinearSolution } from "./problem.js";
import { descendStochastically } from "./sgd.js";
import type { SgdSettings } from "./sgd-learner.js";
import { solveL2 } from "./solve.js";

export interface InterceptOptions {
  /** true unless given. */
  readonly fitIntercept?: boolean;
  /** Whether to add ½b² to the objective, as LIBLINEAR does. false unless given. */
  readonly penalizeIntercept?: boolean;
}

export function interceptMode({ fitIntercept = true, penalizeIntercept = false }: InterceptOptions): InterceptMode {
  return fitIntercept ? (penalizeIntercept ? "penalized" : "free") : "none";
}

/** For `fitCoordinateDescent`. */
export interface CoordinateDescentOptions extends InterceptOptions, RunOptions<LinearProgress> {
  /** 1 unless given. */
  readonly C?: number;
  /** "hinge" unless given. The two ε-insensitive losses make it a regression. */
  readonly loss?: Exclude<LossName, "log">;
  /** 0.1 unless given. */
  readonly epsilon?: number;
  /** The duality gap at which to stop, as a share of the objective. 1e-3 unless given. */
  readonly tol?: number;
  /** The most work, in passes over all the rows. */
  readonly maxIterations?: number;
}

/** Minimises ½‖w‖² + C Σ loss by dual coordinate descent, or by Newton's method where that is quicker. For a hinge loss, `y` is ±1. */
export function fitCoordinateDescent(
  X: MatrixLike,
  y: ArrayLike<number>,
  options: CoordinateDescentOptions = {},
): LinearSolution {
  const losses = oneOf("hinge", "squaredHinge", "epsilonInsensitive", "squaredEpsilonInsensitive");
  const own = { C: POSITIVE, loss: losses, epsilon: NON_NEGATIVE, fitIntercept: BOOLEAN, penalizeIntercept: BOOLEAN };
  const given = checkOptions("fitCoordinateDescent", options, {
    ...own,
    tol: POSITIVE,
    maxIterations: COUNT,
    ...RUN_RULES,
  });
  const { C = 1, tol = 1e-3 } = given;
  const loss = lossOf(given.loss ?? "hinge", given.epsilon ?? 0.1);
  const { matrix, targets, weights } = checkData(X, y, given.sampleWeight, loss.isSigned);
  const intercept = interceptMode(given);
  const design = new Design(matrix, intercept === "free", weights, wasmLinear);
  const limits = { ...limitsOf(given), tol, maxEpochs: given.maxIterations ?? defaultEpochs(matrix.rows) };
  const problem = { design, targets, costs: weights.map((weight) => C * weight), loss, intercept };
  const { solver, ...solution } = design.use(() => solveL2(problem, limits));
  return byColumn(solution, design, matrix.cols);
}

/** For `fitSGD`. */
export interface SgdOptions extends Partial<Omit<SgdSettings, "lambda">> {
  /** 1 unless it or `lambda` is given. */
  readonly C?: number;
  /** The same trade-off, as 1 / (C × rows). */
  readonly lambda?: number;
  /** Passes over the rows. Unless given, as many as it takes to get within `tol`. */
  readonly epochs?: number;
  /** The duality gap at which to stop, as a share of the objective. 0.02 unless given. */
  readonly tol?: number;
}

export const SGD_DEFAULTS: Required<Omit<SgdOptions, "C" | "lambda" | "epochs">> = {
  loss: "hinge",
  batchSize: 1,
  schedule: "inverse",
  average: true,
  tol: 0.02,
};

export const SGD_RULES: Rules<SgdOptions> = {
  C: POSITIVE,
  lambda: POSITIVE,
  loss: oneOf("hinge", "squaredHinge", "log"),
  epochs: COUNT,
  batchSize: {
    expected: "a whole number ≥ 1, or Infinity for all the rows",
    accepts: (size) => size === Infinity || COUNT.accepts(size),
  },
  schedule: oneOf("inverse", "inverseSqrt", "constant"),
  average: BOOLEAN,
  tol: POSITIVE,
};

/** `rows` counts their weights. */
export function sgdCost({ C, lambda }: SgdOptions, rows: number): number {
  if (C !== undefined && lambda !== undefined) {
    throw new SvmError("INVALID_OPTION", `C = ${C} and lambda = ${lambda} set the same thing. Give one of them.`);
  }
  return lambda === undefined ? (C ?? 1) : 1 / (lambda * rows);
}

/** Minimises ½‖w‖² + C Σ loss by (sub)gradient descent. `y` is ±1. */
export function fitSGD(
  X: MatrixLike,
  y: ArrayLike<number>,
  options: SgdOptions & RunOptions<LinearProgress> = {},
): LinearSolution {
  const given = { ...SGD_DEFAULTS, ...checkOptions("fitSGD", options, { ...SGD_RULES, ...RUN_RULES }) };
  const { matrix, targets, weights } = checkData(X, y, given.sampleWeight, true);
  const C = sgdCost(given, sum(weights));
  const design = new Design(matrix, true, weights, wasmLinear);
  const problem = {
    design,
    targets,
    costs: weights.map((weight) => C * weight),
    loss: lossOf(given.loss),
    intercept: "free" as const,
  };
  const limits = {
    ...limitsOf(given),
    tol: given.tol,
    maxEpochs: given.epochs ?? defaultEpochs(matrix.rows),
    runsAll: "epochs" in given,
  };
  const solution = design.use(() => descendStochastically(problem, given, limits));
  return byColumn(solution, design, matrix.cols);
}

/** For the perceptron. */
export interface PerceptronOptions extends RunOptions<PerceptronProgress> {
  /** The most passes over the rows. It stops at the first without a mistake. */
  readonly epochs?: number;
}

/** Finds some hyperplane that separates the classes, if there is one. `y` is ±1. */
export function fitPerceptron(
  X: MatrixLike,
  y: ArrayLike<number>,
  options: PerceptronOptions = {},
): PerceptronSolution {
  const given = checkOptions("fitPerceptron", options, { epochs: COUNT, ...RUN_RULES });
  const { matrix, targets, weights } = checkData(X, y, given.sampleWeight, true);
  const design = new Design(matrix, true, weights);
  const limits = { ...limitsOf(given), maxEpochs: given.epochs ?? perceptronEpochs(matrix.rows) };
  return byColumn(trainPerceptron(design, targets, weights, limits), design, matrix.cols);
}
