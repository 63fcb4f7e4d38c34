// One machine of a linear fit, on whichever thread.

import type { Design } from "@svm/linear/internal";
import { restTargets } from "@svm/model/internal";
import { now } from "../training/progress.js";
import type { LinearMachine } from "./assemble.js";
import { type LinearRun, type LinearSolver, solveLinear } from "./solvers.js";

/** All that a thread needs besides the rows. It is plain data. */
export interface LinearJob {
  readonly solver: LinearSolver;
  readonly weights: Float64Array;
  /** C × `weights` */
  readonly costs: Float64Array;
  /** A regression's targets, or the rows of each class. */
  readonly targets: Float64Array | readonly Int32Array[];
  /** On the clock of `now`, which all threads share. */
  readonly deadline: number;
}

export function fitMachine(
  job: LinearJob,
  design: Design,
  index: number,
  onEpoch?: LinearRun["onEpoch"],
): LinearMachine {
  const { weights, costs } = job;
  const begun = now();
  const targets = job.targets instanceof Float64Array ? job.targets : restTargets(job.targets, index, design.rows);
  const run = { design, targets, weights, costs, index, deadline: job.deadline - performance.timeOrigin, onEpoch };
  const solved = solveLinear(job.solver, run);
  return { ...solved, report: { ...solved.report, seconds: (now() - begun) / 1000 } };
}
