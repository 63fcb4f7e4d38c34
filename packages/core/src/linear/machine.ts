// One machine of a linear fit, on whichever thread.

import { dot, gather, range } from "@svm/linalg";
import type { Design } from "@svm/linear/internal";
import { CalibrationFolds, calibrate, withObserved } from "../calibration/calibrate.js";
import { spread } from "../models/sample.js";
import { restTargets } from "../multiclass/rest.js";
import { now } from "../training/job.js";
import { calibrationWarnings } from "../training/warnings.js";
import type { LinearMachine } from "./assemble.js";
import { type LinearOutcome, type LinearRun, type LinearSolver, solveLinear } from "./solvers.js";

/** All that a thread needs besides the rows. It is plain data. */
export interface LinearJob {
  readonly solver: LinearSolver;
  readonly weights: Float64Array;
  /** A regression's targets, or the rows of each class. */
  readonly targets: Float64Array | readonly Int32Array[];
  /** The seed of the folds, if probabilities are to be calibrated. */
  readonly calibrationSeed?: number;
  /** By row, if the probabilities are to be fitted with other weights than the machines. */
  readonly observedWeights?: Float64Array;
  /** On the clock of `now`, which all threads share. */
  readonly deadline: number;
}

export function fitMachine(
  job: LinearJob,
  design: Design,
  index: number,
  onEpoch?: LinearRun["onEpoch"],
): LinearMachine {
  const { weights, calibrationSeed } = job;
  const begun = now();
  const targets = job.targets instanceof Float64Array ? job.targets : restTargets(job.targets, index, design.rows);
  const run = { design, targets, weights, index, deadline: job.deadline - performance.timeOrigin, onEpoch };
  const solved = solveLinear(job.solver, run);
  const calibration = calibrationSeed === undefined ? undefined : calibrateLinear(job, run, solved, calibrationSeed);
  const warnings = [...solved.report.warnings, ...calibrationWarnings(calibration)];
  return {
    ...solved,
    sigmoid: calibration?.sigmoid ?? solved.sigmoid,
    report: { ...solved.report, seconds: (now() - begun) / 1000, warnings },
  };
}

function calibrateLinear(
  { solver, observedWeights }: LinearJob,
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
  const folds = new CalibrationFolds(sample, seed);
  for (const foldWeights of folds.weights()) {
    const solved = solveLinear(solver, {
      ...run,
      weights: spread({ rows: members, coef: foldWeights }, range(design.rows)),
      index: undefined,
      onEpoch: undefined,
    });
    folds.add({ decisions: decisionsOf(solved), isFinished: solved.report.converged });
  }
  return calibrate(withObserved(sample, members, observedWeights), decisionsOf(full), folds);
}
