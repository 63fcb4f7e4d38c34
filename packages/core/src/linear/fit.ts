// What the linear estimators share: one design, a machine for each class against the rest, and the reports.

import { offsetWarnings, scaleWarnings } from "@svm/features/internal";
import { dot, gather, range, remedy, warning } from "@svm/linalg";
import { LOWER_C, SCALE_FEATURES } from "@svm/linalg/internal";
import type { InterceptMode, LinearProgress, LinearSolution, LossName } from "@svm/linear";
import { Design } from "@svm/linear/internal";
import { calibrate, withObserved } from "../calibration/calibrate.js";
import { IMPORTED_REPORT, type Report, type Warning } from "../models/report.js";
import { spread } from "../models/sample.js";
import type { ModelState } from "../models/state.js";
import { now } from "../training/job.js";
import type { FitInput, FitOptions } from "../training/options.js";
import { trackProgress } from "../training/progress.js";
import { calibrationWarnings, untrainedWarnings } from "../training/warnings.js";
import { type LinearMachine, linearState } from "./assemble.js";

/** One call of a solver. `index` is the machine's, or `undefined` for a fold of its calibration. */
export interface LinearRun {
  readonly design: Design;
  readonly targets: Float64Array;
  readonly weights: Float64Array;
  readonly index: number | undefined;
  readonly deadline: number;
  readonly onEpoch: ((epoch: number, objective: number, violation: number) => void) | undefined;
}

export type LinearOutcome = Omit<LinearMachine, "report"> & { readonly report: Omit<Report, "seconds"> };

export interface LinearTask extends FitInput {
  readonly weights: Float64Array;
  readonly machines: number;
  readonly targetsOf: (index: number) => Float64Array;
  readonly loss: LossName | "perceptron";
  readonly intercept: InterceptMode;
  readonly C: number;
  readonly epsilon: number;
  readonly tol: number;
  readonly timeLimit: number | undefined;
  /** The seed of the folds, if probabilities are to be calibrated. */
  readonly calibrationSeed?: number;
  /** By row, if the probabilities are to be fitted with other weights than the machines. */
  readonly observedWeights?: Float64Array;
  readonly solve: (run: LinearRun) => LinearOutcome;
}

export function fitLinearMachines(task: LinearTask, options: FitOptions): ModelState {
  const { X, weights, started, loss, intercept, C, epsilon } = task;
  const design = new Design(X, intercept === "free", weights);
  const deadline = started + 1000 * (task.timeLimit ?? Infinity) - performance.timeOrigin;
  const listener = trackProgress(task.machines, task.tol, options.onProgress);
  const onEpoch = (epoch: number, objective: number, violation: number): void =>
    listener.onRound({ iterations: epoch, violation }, { epoch, objective });
  // A class whose turn comes after the time limit is never predicted.
  const untrained: LinearMachine = {
    weights: new Float64Array(design.width),
    intercept: -1,
    sigmoid: task.calibrationSeed !== undefined || loss === "log" ? { slope: 10, offset: 0 } : null,
    report: { ...IMPORTED_REPORT, stopReason: "timeLimit", solver: "" },
  };
  const machines = Array.from({ length: task.machines }, (_, index): LinearMachine => {
    const begun = now();
    if (index > 0 && performance.now() >= deadline) return untrained;
    const run = {
      design,
      targets: task.targetsOf(index),
      weights,
      index,
      deadline,
      onEpoch: options.onProgress && onEpoch,
    };
    const solved = task.solve(run);
    const calibration =
      task.calibrationSeed === undefined ? undefined : calibrateLinear(task, run, solved, task.calibrationSeed);
    listener.onMachine(solved.report);
    const warnings = [...solved.report.warnings, ...calibrationWarnings(calibration)];
    return {
      ...solved,
      sigmoid: calibration?.sigmoid ?? solved.sigmoid,
      report: { ...solved.report, seconds: (now() - begun) / 1000, warnings },
    };
  });
  listener.onEnd();
  return linearState(machines, {
    ...{ columns: X.cols, trainingRows: X.rows, C, epsilon },
    rowWeights: weights.every((weight) => weight === 1) ? null : weights,
    zeroBased: options.zeroBased ?? null,
    form: { columns: design.columns, loss, intercept },
    warnings: [
      ...scaleWarnings(X),
      ...(intercept === "free" ? [] : offsetWarnings(X)),
      ...untrainedWarnings(machines.filter((machine) => machine === untrained).length, task.machines, "classes"),
    ],
    seconds: (now() - started) / 1000,
  });
}

function calibrateLinear(
  { solve, observedWeights }: LinearTask,
  run: LinearRun,
  full: LinearOutcome,
  seed: number,
): ReturnType<typeof calibrate> {
  const { design, targets, weights } = run;
  const members = range(design.rows).filter((row) => weights[row] > 0);
  const decisionsOf = (solved: LinearOutcome): Float64Array => {
    const shift = solved.intercept + dot(solved.weights, design.offset);
    return Float64Array.from(members, (row) => design.dot(row, solved.weights) + shift);
  };
  const sample = { targets: gather(targets, members), weights: gather(weights, members) };
  return calibrate(withObserved(sample, members, observedWeights), decisionsOf(full), seed, (foldWeights) => {
    const solved = solve({
      ...run,
      weights: spread({ rows: members, coef: foldWeights }, range(design.rows)),
      index: undefined,
      onEpoch: undefined,
    });
    return { decisions: decisionsOf(solved), isFinished: solved.report.converged };
  });
}

/** `limit` names the option that bounds the epochs. */
export function gapReport(
  solver: string,
  { stopReason, epochs, primalObjective, dualObjective, backend = "plain" }: LinearSolution & Pick<Report, "backend">,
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
    backend,
    iterations: epochs,
    primalObjective,
    dualObjective,
    dualityGap,
    warnings,
  };
}

export function gapListener({ onEpoch }: LinearRun): ((progress: LinearProgress) => void) | undefined {
  return (
    onEpoch &&
    (({ epoch, primalObjective, dualObjective }) =>
      onEpoch(epoch, primalObjective, Math.max(1 - dualObjective / primalObjective, 0) || 0))
  );
}
