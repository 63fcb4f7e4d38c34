import { affine, gather, nonZeros, type Precision } from "@svm/linalg";
import { type Calibration, calibrate, type FoldFitter } from "../calibration/calibrate.js";
import { assess } from "../formulations/assess.js";
import { kindOf, svcFormulation } from "../formulations/formulation.js";
import type { Primal } from "../models/machine.js";
import type { StopReason } from "../models/report.js";
import { type MachineSample, type SparseCoefficients, sampleOf } from "../models/sample.js";
import { mergeCoefficients, mergeDuplicates, shareCoefficients } from "./duplicates.js";
import { now, type TrainingJob } from "./job.js";
import { sampledError } from "./precision.js";
import { refuseMeetingHulls, refuseSharedRows } from "./separability.js";
import { type SolveContext, type Solved, solveDual } from "./solve.js";
import { startOf } from "./warm-start.js";

export interface TrainedMachine extends SparseCoefficients, Primal {
  readonly intercept: number;
  readonly normSquared: number;
  readonly primalObjective: number;
  readonly dualObjective: number;
  readonly dualityGap: number;
  readonly calibration: Calibration | undefined;
  readonly stopReason: StopReason;
  readonly precision: Precision;
  /** The cheapest precision in which a model's own sums are within the tolerance. */
  readonly predictsIn: Precision;
  readonly methods: readonly string[];
  readonly iterations: number;
  readonly seconds: number;
}

/** Trains one decision function. The result depends on the job and the index alone, not on the thread that runs it. */
export function trainMachine(job: TrainingJob, index: number, context: SolveContext): TrainedMachine {
  const started = now();
  const sample = sampleOf(job, index);
  const { members } = sample;
  if (job.formulation.type === "hard-margin") refuseSharedRows(job.source, sample);
  const solved = solveMerged(job, sample, startOf(job, sample), context);
  const { coef, intercept, C, epsilon, total, stopReason, precision, methods, iterations } = solved;
  const { normSquared, primalObjective, dualObjective, dualityGap, kktViolation } = assess(kindOf(job.formulation), {
    ...sample,
    ...solved,
  });
  // With a negative ‖w‖² the hard-margin dual rises without end, and a ν machine's two margins can cross.
  const hasNoMargin =
    solved.objective < 0 &&
    (C === Infinity || (job.formulation.type === "nu-svc" && stopReason === "converged" && kktViolation >= 1));
  if (stopReason === "hulls-meet" || hasNoMargin) throw refuseMeetingHulls(job, sample, solved);
  const support = nonZeros(coef);
  return {
    rows: new Int32Array(gather(members, support)),
    coef: gather(coef, support),
    ...{ intercept, C, epsilon, total, normSquared, primalObjective, dualObjective, dualityGap },
    calibration: job.probability
      ? calibrate(sample, solved.decisions, job.seed, foldFitter(job, sample, solved, context), job.classRows.length)
      : undefined,
    ...{ stopReason, precision, methods, iterations },
    predictsIn: predictionPrecision(job, sample, solved),
    seconds: (now() - started) / 1000,
  };
}

/** A model sums its terms in another order than the solver did, with each repeated row apart, and so rounds differently. */
function predictionPrecision({ source }: TrainingJob, { members }: MachineSample, solved: Solved): Precision {
  const { precision, coef, decisions, intercept, allowed } = solved;
  if (precision === "f64") return precision;
  const error = sampledError(source, members, coef, affine(decisions, 1, -intercept), "f32");
  return error <= allowed / 2 ? "f32" : "f64";
}

/** What stands for a pair of classes whose turn came after the time limit: w = 0 and b = 0. */
export function untrainedMachine({ formulation, probability }: TrainingJob): TrainedMachine {
  return {
    ...{ rows: new Int32Array(0), coef: new Float64Array(0), intercept: 0, epsilon: 0, total: 0, normSquared: 0 },
    C: "C" in formulation ? formulation.C : formulation.type === "hard-margin" ? Infinity : 1,
    ...{ primalObjective: Infinity, dualObjective: 0, dualityGap: Infinity },
    calibration: probability ? { sigmoid: { slope: 1, offset: 0 }, basis: "unfinished" } : undefined,
    ...{ stopReason: "timeLimit", precision: "f64", predictsIn: "f32", methods: [], iterations: 0, seconds: 0 },
  };
}

function solveMerged(
  job: TrainingJob,
  sample: MachineSample,
  start: Float64Array | undefined,
  context: SolveContext,
): Solved {
  // A hard margin's proof names rows by the solver's own variables.
  if (!job.originals || job.formulation.type === "hard-margin") return solveDual(job, sample, start, context);
  const merged = mergeDuplicates(sample, job.originals);
  const solved = solveDual(job, merged.sample, start && mergeCoefficients(merged, start), context);
  const coef = shareCoefficients(merged, sample.weights, solved.coef, solved.C);
  return { ...solved, coef, decisions: gather(solved.decisions, merged.places) };
}

/** A held-out row stays in the problem with weight 0, so its decision comes with the gradient. */
function foldFitter(
  job: TrainingJob,
  sample: MachineSample,
  { C, iterations }: Solved,
  context: SolveContext,
): FoldFitter {
  // A ν that suits all the rows may be infeasible in a fold. Its equivalent C never is.
  const foldJob = { ...job, formulation: svcFormulation(C) };
  const foldContext: SolveContext = {
    ...context,
    onProgress: ({ violation }) => context.onProgress({ iterations, violation }),
  };
  return (weights) => {
    const { stopReason, decisions } = solveMerged(foldJob, { ...sample, weights }, undefined, foldContext);
    return stopReason === "hulls-meet" ? undefined : { decisions, isFinished: stopReason === "converged" };
  };
}
