// What every estimator's `fit` begins with.

import type { Rows } from "@svm/features";
import { toTrainingMatrix } from "@svm/features/internal";
import { SvmError, toSampleWeights } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import type { AnyModel } from "@svm/model";
import type { ModelKind } from "@svm/model/internal";
import { checkHasRows, checkModel } from "@svm/model/internal";
import type { WarmStart } from "../training/job.js";
import type { FitInput, FitOptions } from "../training/options.js";
import { now } from "../training/progress.js";

export function checkFitInput(X: Rows, { sampleWeight }: FitOptions): FitInput {
  const started = now();
  const matrix = toTrainingMatrix(X);
  return { X: matrix, sampleWeights: toSampleWeights(sampleWeight, matrix.rows), started };
}

export function warmStartsFrom(
  model: AnyModel | undefined,
  kind: ModelKind,
  classes: readonly Label[] = [],
  isAgainstRest: boolean = false,
): WarmStart[] | undefined {
  if (!model) return undefined;
  const { state } = checkModel(model, "warmStart");
  if (state.kind !== kind)
    throw new SvmError("INVALID_OPTION", `warmStart is a ${state.kind} model, and this fit makes a ${kind} one.`);
  if (state.kind === "classifier" && JSON.stringify(state.classes) !== JSON.stringify(classes)) {
    throw new SvmError("INVALID_OPTION", "warmStart was fitted on other classes than y has. Leave it out.");
  }
  if (classes.length > 2 && isAgainstRest !== (state.form === "linear")) {
    throw new SvmError(
      "INVALID_OPTION",
      "warmStart and this fit split the classes differently: one is one-vs-one, and the other one-vs-rest.",
    );
  }
  checkHasRows(state, "warmStart");
  const { machines, supportIndices } = state;
  return Array.from(machines, ({ support, coef, C }) => ({
    rows: support.map((k) => supportIndices[k]),
    coef,
    C,
  }));
}

export function refuseWarmStart({ warmStart }: FitOptions, owner: string, remedy: string): void {
  if (warmStart) throw new SvmError("INVALID_OPTION", `${owner} cannot take a warmStart. ${remedy}`);
}
