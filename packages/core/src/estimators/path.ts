// Fits that differ only in C. Each starts from the one before, and kernel estimators share their kernel values too.

import type { Steps } from "@svm/qp/internal";
import { type Formulation, svcFormulation } from "../formulations/formulation.js";
import type { Model } from "../models/model.js";
import type { GpuSession } from "../runtime/gpu.js";
import { gpuNotUsed } from "../training/gpu.js";
import { fitClassifiers, SVC } from "./classifiers.js";
import type { Estimator } from "./estimator.js";
import { fitWith } from "./fit-with.js";
import { fitRegressors, NuSVR, SVR } from "./regressors.js";
import type { Staged } from "./stages.js";

/**
 * Hands `use` each estimator's model in turn, or what its fit threw. An error that is the same for every C may be thrown.
 * The GPU is used for the fits that it can serve.
 */
export function* fitPath(
  estimators: readonly Estimator[],
  staged: Staged,
  given: GpuSession | undefined,
  use: (fitted: Model | { error: unknown }) => Steps<void>,
): Steps<void> {
  const [[first], { rows, y, sampleWeight }] = [estimators, staged];
  // A hard margin is another formulation, and so another path.
  const isHard = (estimator: Estimator): boolean => estimator instanceof SVC && estimator.options.C === Infinity;
  const turn = estimators.findIndex((estimator) => isHard(estimator) !== isHard(first));
  if (turn > 0) {
    for (const part of [estimators.slice(0, turn), estimators.slice(turn)]) yield* fitPath(part, staged, given, use);
    return;
  }
  const session = gpuNotUsed(first.options) ? undefined : given;
  // Each fit has a time limit of its own.
  const sharesWork = first.options.timeLimit === undefined;
  if (sharesWork && (first instanceof SVC || first instanceof SVR || first instanceof NuSVR)) {
    const path = (estimators as (typeof first)[]).map(formulationOf);
    const outcomes =
      first instanceof SVC
        ? yield* fitClassifiers(path, first.options, rows, y, { sampleWeight }, session)
        : yield* fitRegressors(path, first.options, rows, y, { sampleWeight }, session);
    for (const outcome of outcomes) yield* use(outcome instanceof Error ? { error: outcome } : outcome);
    return;
  }
  let warmStart: Model | undefined;
  for (const estimator of estimators) {
    let fitted: Model | { error: unknown };
    try {
      fitted = yield* fitWith(session, estimator, rows, y, { sampleWeight, warmStart });
      if (estimator.name !== "SGDClassifier") warmStart = fitted;
    } catch (error) {
      fitted = { error };
    }
    yield* use(fitted);
  }
}

function formulationOf(estimator: SVC | SVR | NuSVR): Formulation {
  const { C } = estimator.options;
  if (estimator instanceof SVC) return svcFormulation(C);
  return estimator instanceof SVR
    ? { type: "svr", C, epsilon: estimator.options.epsilon }
    : { type: "nu-svr", C, nu: estimator.options.nu };
}
