// Trains one decision function, for each point of a path.

import { affine, gather, nonZeros, type Precision, SvmError } from "@svm/linalg";
import { pick } from "@svm/linalg/internal";
import type { Steps } from "@svm/qp/internal";
import { type Calibration, CalibrationFolds, calibrate, withObserved } from "../calibration/calibrate.js";
import { assess } from "../formulations/assess.js";
import { type Formulation, kindOf, svcFormulation } from "../formulations/formulation.js";
import type { FittedKernelMachine } from "../models/machine.js";
import { IMPORTED_REPORT, type Report, type StopReason } from "../models/report.js";
import { type MachineSample, sampleOf, spread } from "../models/sample.js";
import { type Merged, mergeDuplicates, mergeValues, shareCoefficients } from "./duplicates.js";
import { FINISHED_ON_CPU } from "./gpu.js";
import { now, type PathPoint, type TrainingJob, type WarmStart } from "./job.js";
import { sampledError } from "./precision.js";
import type { JobListener } from "./progress.js";
import { refuseMeetingHulls, refuseSharedRows } from "./separability.js";
import { DualSolver, type Solved, type Start } from "./solve.js";
import { INDEFINITE_KERNEL, machineWarnings, stopWarnings } from "./warnings.js";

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
    const [job, sample, merged, { formulation }] = [this.#job, this.#sample, this.#merged, point];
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
    const calibration = job.probability ? yield* this.#calibrate(solved) : undefined;
    if (point.predictsIn === "f32" && !predictsInFloat32(job, sample, solved)) point.predictsIn = "f64";
    const seconds = (now() - started) / 1000;
    point.machines[sample.index] = machineOf(job, formulation, sample, {
      ...solved,
      ...certificate,
      calibration,
      seconds,
    });
    this.#listener.onMachine(solved);
    return { coef: own.coef, C: own.C, products: own.products, precision: own.precision };
  }

  /** A held-out row stays in the problem with weight 0, so its decision comes with the gradient. */
  *#calibrate({ C, iterations, decisions }: Solved): Steps<Calibration> {
    const [job, sample, merged] = [this.#job, this.#sample, this.#merged];
    const onProgress: JobListener["onRound"] = ({ violation }) => this.#listener.onRound({ iterations, violation });
    const folds = new CalibrationFolds(sample, job.seed);
    for (const weights of folds.weights()) {
      // A ν that suits all the rows may be infeasible in a fold. Its equivalent C never is.
      const fold = yield* this.solver.solve(svcFormulation(C), {
        weights: merged ? mergeValues(merged, weights) : weights,
        onProgress,
      });
      if (fold.stopReason === "hulls-meet") break;
      folds.add({
        decisions: merged ? gather(fold.decisions, merged.places) : fold.decisions,
        isFinished: fold.stopReason === "converged",
      });
    }
    return calibrate(withObserved(sample, sample.members, job.observedWeights), decisions, folds, job.classRows.length);
  }
}

/** A model sums its terms in another order than the solver did, with each repeated row apart, and so rounds differently. */
function predictsInFloat32({ source }: TrainingJob, { members }: MachineSample, solved: Solved): boolean {
  const { precision, coef, decisions, intercept, allowed } = solved;
  return (
    precision === "f32" && sampledError(source, members, coef, affine(decisions, 1, -intercept), "f32") <= allowed / 2
  );
}

type Trained = Solved &
  ReturnType<typeof assess> & { readonly calibration: Calibration | undefined; readonly seconds: number };

function machineOf(
  job: TrainingJob,
  formulation: Formulation,
  { members }: MachineSample,
  trained: Trained,
): FittedKernelMachine {
  const { intercept, C, epsilon, total, normSquared, dualObjective } = trained;
  const [kind, stopReason] = [kindOf(formulation), trained.stopReason as StopReason];
  const places = nonZeros(trained.coef);
  const coef = gather(trained.coef, places);
  // This exposes a table or function kernel that the sample passed.
  const hasNegativeNorm =
    stopReason === "converged" && kind !== "one-class" && normSquared < -1e-3 * Math.abs(dualObjective);
  const isIndefinite = job.isIndefinite || (job.source.kind === "entries" && hasNegativeNorm);
  const hasPrimal = !isIndefinite && Number.isFinite(trained.primalObjective);
  const report: Report = {
    converged: stopReason === "converged",
    stopReason,
    solver: trained.methods.join("+"),
    backend: backendOf(job, trained.precision),
    iterations: trained.iterations,
    primalObjective: hasPrimal ? trained.primalObjective : null,
    dualObjective,
    dualityGap: hasPrimal ? trained.dualityGap : null,
    seconds: trained.seconds,
    warnings: [
      ...machineWarnings({ ...trained, coef, stopReason }, kind),
      ...(isIndefinite ? [INDEFINITE_KERNEL] : []),
      ...(job.gpu && trained.precision === "f64" ? [FINISHED_ON_CPU] : []),
    ],
  };
  return {
    support: pick(members, places),
    ...{ coef, intercept, C, epsilon, total, report },
    normSquared: isIndefinite ? null : Math.max(normSquared, 0),
    sigmoid: trained.calibration?.sigmoid ?? null,
  };
}

/** WebAssembly hands the rows to the plain loops where it is refused memory. */
export function backendOf({ source, runtime, gpu }: TrainingJob, precision: Precision): Report["backend"] {
  if (gpu && precision === "f32") return "gpu";
  return source.kind === "entries"
    ? runtime.kernels.name
    : (source.kind === "combined" ? source.parts[0] : source).packed.backend;
}

/** What stands for a pair of classes whose turn came after the time limit: w = 0 and b = 0. */
export function untrainedMachine(job: TrainingJob, formulation: Formulation): FittedKernelMachine {
  const warnings = stopWarnings({ stopReason: "timeLimit", precision: "f32" });
  return {
    ...{ support: new Int32Array(0), coef: new Float64Array(0), intercept: 0, epsilon: 0, total: 0, normSquared: 0 },
    C: "C" in formulation ? formulation.C : formulation.type === "hard-margin" ? Infinity : 1,
    sigmoid: job.probability ? { slope: 1, offset: 0 } : null,
    report: {
      ...IMPORTED_REPORT,
      stopReason: "timeLimit",
      solver: "",
      backend: backendOf(job, job.plan.likelyPrecision),
      dualObjective: 0,
      warnings,
    },
  };
}
