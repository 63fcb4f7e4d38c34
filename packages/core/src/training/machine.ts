// Trains one decision function, for each point of a path.

import { affine, gather, nonZeros, SvmError } from "@svm/linalg";
import { pick } from "@svm/linalg/internal";
import type { MachineSample } from "@svm/model/internal";
import { sampleOf, spread } from "@svm/model/internal";
import type { Steps } from "@svm/qp/internal";
import { assess } from "../formulations/assess.js";
import { kindOf } from "../formulations/formulation.js";
import { type Merged, mergeDuplicates, mergeValues, shareCoefficients } from "./duplicates.js";
import type { PathPoint, TrainingJob, WarmStart } from "./job.js";
import { machineOf } from "./machine-result.js";
import { estimatedError, sampledError, valueErrors } from "./precision.js";
import type { JobListener } from "./progress.js";
import { now } from "./progress.js";
import { refuseMeetingHulls, refuseSharedRows } from "./separability.js";
import { DualSolver, type Solved } from "./solve.js";
import type { Start } from "./warm-start.js";

/** Adds machine `index` to each point that has not failed. */
export function* trainMachine(
  job: TrainingJob,
  points: readonly PathPoint[],
  index: number,
  warmStart: (WarmStart & Pick<Start, "iterations">) | undefined,
  listener: JobListener,
): Steps<void> {
  if (points.every(({ error }) => error)) return;
  const trainer = new MachineTrainer(job, sampleOf(job, index), listener);
  let start = warmStart && trainer.startFrom(warmStart);
  try {
    for (const point of points.filter(({ error }) => !error)) {
      try {
        start = yield* trainer.train(point, start);
      } catch (error) {
        if (!(error instanceof SvmError)) throw error;
        point.error = error;
        // The cache may list rows that were never computed.
        trainer.solver.release();
      }
    }
  } finally {
    trainer.solver.release();
  }
}

class MachineTrainer {
  /** It sees equal rows as one. */
  readonly solver: DualSolver;
  readonly #job: TrainingJob;
  readonly #sample: MachineSample;
  readonly #merged: Merged | undefined;
  readonly #listener: JobListener;

  constructor(job: TrainingJob, sample: MachineSample, listener: JobListener) {
    this.#job = job;
    this.#sample = sample;
    this.#merged = job.originals && mergeDuplicates(sample, job.originals);
    this.#listener = listener;
    this.solver = new DualSolver(job, this.#merged?.sample ?? sample);
  }

  startFrom(warmStart: WarmStart & Pick<Start, "iterations">): Start {
    const coef = spread(warmStart, this.#sample.members);
    return { ...warmStart, coef: this.#merged ? mergeValues(this.#merged, coef) : coef };
  }

  /** Returns where the next point of the path can start. */
  *train(point: PathPoint, start: Start | undefined): Steps<Start> {
    const started = now();
    const job = this.#job;
    const sample = this.#sample;
    const merged = this.#merged;
    const { formulation } = point;
    if (formulation.type === "hard-margin") refuseSharedRows(job.source, sample);
    const own = yield* this.solver.solve(formulation, { start, onProgress: this.#listener.onRound });
    const solved = merged
      ? {
          ...own,
          coef: shareCoefficients(merged, sample.weights, own.coef, own.C),
          decisions: gather(own.decisions, merged.places),
        }
      : own;
    const certificate = assess(kindOf(formulation), { ...sample, ...solved });
    // With a negative ‖w‖² the hard-margin dual rises without end, and a ν machine's two margins can cross.
    const hasNoMargin =
      solved.objective < 0 &&
      (solved.C === Infinity ||
        (formulation.type === "nu-svc" && solved.stopReason === "converged" && certificate.kktViolation >= 1));
    if (solved.stopReason === "hulls-meet" || hasNoMargin)
      throw refuseMeetingHulls(formulation, job.source, sample, solved);
    if (point.predictsIn === "f32" && !predictsInFloat32(job, sample, solved)) point.predictsIn = "f64";
    const places = nonZeros(solved.coef);
    const support = pick(sample.members, places);
    const coef = gather(solved.coef, places);
    point.machines[sample.index] = machineOf(job, formulation, certificate, {
      ...solved,
      support,
      coef,
      stopReason: solved.stopReason,
      solver: solved.methods.join("+"),
      noise: estimatedError(valueErrors(job.source, support, solved.precision), coef),
      seconds: (now() - started) / 1000,
    });
    this.#listener.onMachine(solved);
    return { coef: own.coef, C: own.C, products: own.products, precision: own.precision };
  }
}

/** A model sums its terms in another order than the solver did, with each repeated row apart, and so rounds differently. */
function predictsInFloat32({ source }: TrainingJob, { members }: MachineSample, solved: Solved): boolean {
  const { precision, coef, decisions, intercept, allowed } = solved;
  return (
    precision === "f32" && sampledError(source, members, coef, affine(decisions, 1, -intercept), "f32") <= allowed / 2
  );
}
