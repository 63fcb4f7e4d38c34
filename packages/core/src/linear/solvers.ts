// The linear solvers, each chosen by plain data that can be sent to a worker.

import type { Warning } from "@svm/linalg";
import { counted, range, remedy, warning } from "@svm/linalg";
import { LOWER_C, SCALE_FEATURES } from "@svm/linalg/internal";
import type {
  InterceptMode,
  LinearProgress,
  LinearSolution,
  LossName,
  PerceptronProgress,
  PerceptronSolution,
} from "@svm/linear";
import {
  type Design,
  descendStochastically,
  lossOf,
  type SgdSettings,
  solveL1,
  solveL2,
  trainPerceptron,
} from "@svm/linear/internal";
import type { Report } from "@svm/model";
import type { SparseCoefficients } from "@svm/model/internal";
import { spread } from "@svm/model/internal";
import type { LinearMachine } from "./assemble.js";
import { sigmoidOf } from "./stream.js";

export type LinearMethod =
  | { readonly name: "l2"; readonly warmStarts: readonly SparseCoefficients[] | undefined }
  | { readonly name: "l1" }
  | {
      readonly name: "sgd";
      readonly settings: Omit<SgdSettings, "lambda">;
      readonly runsAll: boolean;
      /** The option that bounds the epochs. */
      readonly limit: string;
    }
  | { readonly name: "perceptron" };

/** The problem that each machine solves, and how. */
export interface LinearSolver {
  readonly method: LinearMethod;
  readonly loss: LossName | "perceptron";
  readonly intercept: InterceptMode;
  readonly C: number;
  readonly epsilon: number;
  readonly tol: number;
  readonly maxEpochs: number;
  readonly seed: number;
}

/** One call of a solver. `index` is the machine's. */
export interface LinearRun {
  readonly design: Design;
  readonly targets: Float64Array;
  readonly weights: Float64Array;
  readonly costs: Float64Array;
  readonly index: number;
  readonly deadline: number;
  readonly onEpoch: ((epoch: number, objective: number, violation: number) => void) | undefined;
}

export type LinearOutcome = Omit<LinearMachine, "report"> & { readonly report: Omit<Report, "seconds"> };

export function solveLinear(solver: LinearSolver, run: LinearRun): LinearOutcome {
  const { method, intercept, tol, maxEpochs, seed } = solver;
  const { design, targets, weights, costs, index, deadline, onEpoch } = run;
  if (method.name === "perceptron") {
    const onProgress = ({ epoch, mistakes }: PerceptronProgress): void => onEpoch?.(epoch, mistakes, mistakes);
    return outcomeOf(trainPerceptron(design, targets, weights, { maxEpochs, deadline, seed, onProgress }));
  }
  const loss = lossOf(solver.loss as LossName, solver.epsilon);
  const problem = { design, targets, costs, loss, intercept };
  const limits = { tol, seed, maxEpochs, deadline, onProgress: gapListener(run) };
  if (method.name === "sgd") {
    const solution = descendStochastically(problem, method.settings, { ...limits, runsAll: method.runsAll });
    const report = gapReport("sgd", design, solution, method.limit);
    return {
      weights: solution.weights,
      intercept: solution.intercept,
      sigmoid: sigmoidOf(method.settings.loss),
      report,
    };
  }
  const warmStart = method.name === "l2" ? method.warmStarts?.[index] : undefined;
  const start = warmStart && spread(warmStart, range(design.rows));
  const solution = method.name === "l1" ? solveL1(problem, limits) : solveL2(problem, limits, start);
  const report = gapReport(solution.solver, design, solution, "maxIterations");
  return {
    weights: solution.weights,
    intercept: solution.intercept,
    dualCoef: solution.dualCoef,
    sigmoid: null,
    report,
  };
}

/** `limit` names the option that bounds the epochs. */
function gapReport(
  solver: string,
  { loops }: Design,
  { stopReason, epochs, primalObjective, dualObjective }: LinearSolution,
  limit: string,
): LinearOutcome["report"] {
  const dualityGap = Math.max(primalObjective - dualObjective, 0);
  const option = stopReason === "timeLimit" ? stopReason : limit;
  const message =
    "The fit stopped before it reached the tolerance. The duality gap says how far it is from the optimum.";
  const remedies = [SCALE_FEATURES, LOWER_C, remedy("Raise the limit", option)];
  const warnings: Warning[] = stopReason === "converged" ? [] : [warning("NOT_CONVERGED", message, ...remedies)];
  return {
    converged: stopReason === "converged",
    stopReason,
    solver,
    backend: loops.backend,
    iterations: epochs,
    primalObjective,
    dualObjective,
    dualityGap,
    warnings,
  };
}

function gapListener({ onEpoch }: LinearRun): ((progress: LinearProgress) => void) | undefined {
  return (
    onEpoch &&
    (({ epoch, primalObjective, dualObjective }) =>
      onEpoch(epoch, primalObjective, Math.max(1 - dualObjective / primalObjective, 0) || 0))
  );
}

function outcomeOf({ weights, intercept, epochs, stopReason }: PerceptronSolution): LinearOutcome {
  const converged = stopReason === "converged";
  const message = `The perceptron still made mistakes after ${counted(epochs, "epoch")}, so the classes may not be separable.`;
  const remedies = [remedy("Use a linear SVM", "LinearSVC"), remedy("Allow more passes", "epochs")];
  const figures = { primalObjective: null, dualObjective: null, dualityGap: null };
  const warnings = converged ? [] : [warning("NOT_CONVERGED", message, ...remedies)];
  return {
    weights,
    intercept,
    sigmoid: null,
    report: { converged, stopReason, solver: "perceptron", iterations: epochs, ...figures, warnings },
  };
}
