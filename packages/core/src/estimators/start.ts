// What every estimator's `fit` begins with.

import { nonZeros, range, SvmError, toSampleWeights } from "@svm/linalg";
import { checkHasDual, internalsOf } from "../models/fitted-model.js";
import { type Rows, toTrainingMatrix } from "../models/input.js";
import type { Model } from "../models/model.js";
import { type AnyState, isLinear, type ModelKind } from "../models/state.js";
import type { Label } from "../multiclass/labels.js";
import type { TrainingTask } from "../training/fit.js";
import { now, type WarmStart } from "../training/job.js";
import type { FitInput, FitOptions } from "../training/options.js";
import { checkFitOptions } from "./options.js";

export function checkFitInput(X: Rows, options: FitOptions): FitInput {
  const started = now();
  const { sampleWeight } = checkFitOptions(options);
  const matrix = toTrainingMatrix(X);
  return { X: matrix, sampleWeights: toSampleWeights(sampleWeight, matrix.rows), started };
}

/** The task of a single machine on all the rows that have weight. */
export function singleTask(input: FitInput, targets: Float64Array): Omit<TrainingTask, "path" | "warmStarts"> {
  const weights = input.sampleWeights;
  return {
    ...input,
    classRows: [weights.includes(0) ? nonZeros(weights) : range(weights.length)],
    targets,
    weights,
    probability: false,
  };
}

export function warmStartsFrom(
  model: Model | undefined,
  kind: ModelKind,
  classes: readonly Label[] = [],
  isAgainstRest: boolean = false,
): WarmStart[] | undefined {
  if (!model) return undefined;
  const { state } = internalsOf<AnyState>(model, "warmStart");
  if (state.kind !== kind)
    throw new SvmError("INVALID_OPTION", `warmStart is a ${state.kind} model, and this fit makes a ${kind} one.`);
  if (state.kind === "classifier" && JSON.stringify(state.classes) !== JSON.stringify(classes)) {
    throw new SvmError("INVALID_OPTION", "warmStart was fitted on other classes than y has. Leave it out.");
  }
  if (classes.length > 2 && isAgainstRest !== isLinear(state)) {
    throw new SvmError(
      "INVALID_OPTION",
      "warmStart and this fit split the classes differently: one is one-vs-one, and the other one-vs-rest.",
    );
  }
  const { machines, supportIndices } = checkHasDual(state, "warmStart");
  return machines.map(({ support, coef, C }) => ({
    rows: support.map((k) => supportIndices[k]),
    coef,
    C,
  }));
}

export function refuseWarmStart({ warmStart }: FitOptions, owner: string, remedy: string): void {
  if (warmStart) throw new SvmError("INVALID_OPTION", `${owner} cannot take a warmStart. ${remedy}`);
}
