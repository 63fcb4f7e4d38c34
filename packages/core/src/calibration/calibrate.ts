import { Random } from "@svm/linalg";
import { largestMagnitude, range } from "@svm/linalg/internal";
import { svcFormulation } from "../formulations/formulation.js";
import type { MachineSample, TrainingJob } from "../training/job.js";
import { type SolveContext, type Solved, solveDual } from "../training/solve.js";
import { fitSigmoid, type Sigmoid } from "./sigmoid.js";

export interface Calibration {
  readonly sigmoid: Sigmoid;
  /** What the sigmoid was fitted to. Anything but "held-out" earns a warning. */
  readonly basis: "held-out" | "unfinished" | "training" | "no-signal";
}

const FOLDS = 5;
/** With fewer rows than this in a class, held-out decisions can run backwards by chance. */
const RELIABLE_ROWS = 20;

/** Fits a sigmoid to decisions on held-out rows. Its slope is always positive, so it never inverts the machine. */
export function calibrate(job: TrainingJob, sample: MachineSample, full: Solved, context: SolveContext): Calibration {
  const byClass = [-1, 1].map((sign) => range(sample.members.length).filter((k) => sample.targets[k] === sign));
  const fewest = Math.min(...byClass.map((rows) => rows.length));
  const heldOut = fewest >= FOLDS ? crossValidate(job, sample, full, byClass, context) : undefined;
  if (heldOut) {
    const sigmoid = fitSigmoid(heldOut.decisions, sample);
    const losesAClass = byClass.some((rows, side) =>
      rows.every((k) => sigmoid.slope * full.decisions[k] + sigmoid.offset > 0 === (side === 0)),
    );
    const isTrusted = sigmoid.slope > 0 && !(fewest < RELIABLE_ROWS && losesAClass);
    if (isTrusted) return { sigmoid, basis: heldOut.isFinished ? "held-out" : "unfinished" };
  }
  if (fewest < RELIABLE_ROWS) {
    const sigmoid = fitSigmoid(full.decisions, sample);
    if (sigmoid.slope > 0) return { sigmoid, basis: "training" };
  }
  // Each class gets its share of the rows, with just enough slope to keep the machine's order.
  const { offset } = fitSigmoid(
    full.decisions.map(() => 0),
    sample,
  );
  return { sigmoid: { slope: 1e-3 / Math.max(largestMagnitude(full.decisions), 1), offset }, basis: "no-signal" };
}

/** Stratified folds. A held-out row stays in the problem with weight 0, so its decision comes with the gradient. */
function crossValidate(
  job: TrainingJob,
  sample: MachineSample,
  { C, iterations }: Solved,
  byClass: readonly Int32Array[],
  context: SolveContext,
): { decisions: Float64Array; isFinished: boolean } | undefined {
  const random = new Random(job.seed);
  const folds = new Uint8Array(sample.members.length);
  let dealt = 0;
  for (const rows of byClass) for (const k of random.shuffle(rows.slice())) folds[k] = dealt++ % FOLDS;
  // A ν that suits all the rows may be infeasible in a fold. Its equivalent C never is.
  const foldJob = { ...job, formulation: svcFormulation(C) };
  const foldContext = {
    ...context,
    onProgress: ({ violation }: { violation: number }) => context.onProgress({ iterations, violation }),
  };
  const decisions = new Float64Array(folds.length);
  let isFinished = true;
  for (let fold = 0; fold < FOLDS; fold++) {
    const weights = sample.weights.map((weight, k) => (folds[k] === fold ? 0 : weight));
    const solved = solveDual(foldJob, { ...sample, weights }, undefined, foldContext);
    if (solved.stopReason === "hulls-meet") return undefined;
    isFinished &&= solved.stopReason === "converged";
    for (let k = 0; k < folds.length; k++) if (folds[k] === fold) decisions[k] = solved.decisions[k];
  }
  return { decisions, isFinished };
}
