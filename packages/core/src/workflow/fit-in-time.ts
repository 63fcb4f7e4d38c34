// The fits that follow a search, within what is left of a budget.

import { FIRST_FIT_SHARE, needsFolds } from "../calibration/calibrate.js";
import type { Estimator } from "../estimators/estimator.js";
import type { Budget } from "./budget.js";
import { fitStage } from "./final-fit.js";
import type { TrainOptions } from "./options.js";
import type { Problem } from "./plan.js";
import { sampleOf } from "./splits.js";
import type { Subset } from "./subset.js";
import { withLocation } from "./subset.js";
import { wantsOutOfFold } from "./threshold.js";
import type { Tuned } from "./tune.js";

/** A fit's time grows with about this power of its rows. */
const KERNEL_POWER = 2.3;
const LINEAR_POWER = 1.3;
/** With less, a budget that is already spent would give no usable model. */
const LEAST_FIT_SECONDS = 0.5;

/** The rows for the only fit that there is time for. None if there is time for every fit, on all its rows. */
export async function affordableRows(
  problem: Problem,
  estimator: Estimator,
  training: Subset,
  options: TrainOptions,
  budget: Budget,
): Promise<Subset | undefined> {
  const { gpu, signal, seed, holdOut } = options;
  const count = problem.all.y.length;
  const power = "kernel" in estimator.options ? KERNEL_POWER : LINEAR_POWER;
  const rowsFor = await budget.rowsToFit(training.y.length, power, (size) => {
    const rows = sampleOf(problem, training, size, seed);
    return () =>
      withLocation(rows, () => fitStage("final", estimator, rows, problem, { gpu, signal, seed }, undefined));
  });
  const fits = wantsOutOfFold(options) && !needsFolds(estimator, {}) ? 1 / FIRST_FIT_SHARE : 1;
  const all = fits * (holdOut ? 2 : 1) * (count / training.y.length) ** power;
  return rowsFor(all) >= training.y.length ? undefined : sampleOf(problem, training, rowsFor(fits), seed);
}

/** In case the estimate was wrong. A fit that is stopped says so. */
export function withTimeLimit(
  problem: Problem,
  tuned: Tuned | undefined,
  { options }: TrainOptions,
  budget: Budget,
): Estimator {
  const timeLimit = Math.min(Math.max(0.9 * budget.left, LEAST_FIT_SECONDS), Number(options?.timeLimit ?? Infinity));
  return problem.estimator({ ...tuned?.options, timeLimit }, tuned?.learned);
}
