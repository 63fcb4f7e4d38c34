// Fits that differ only in C. Each starts from the one before, and kernel estimators share their kernel values too.

import { type Formulation, svcFormulation } from "../formulations/formulation.js";
import type { Model } from "../models/model.js";
import { fitClassifiers, SVC } from "./classifiers.js";
import type { Estimator } from "./estimator.js";
import { fitRegressors, NuSVR, SVR } from "./regressors.js";
import type { Staged } from "./stages.js";

/** Yields each estimator's model in turn, or what its fit threw. An error that is the same for every C may be thrown. */
export function* fitPath(estimators: readonly Estimator[], staged: Staged): Generator<Model | { error: unknown }> {
  const [[first], { rows, y, sampleWeight }] = [estimators, staged];
  // A hard margin is another formulation, and so another path.
  const isHard = (estimator: Estimator): boolean => estimator instanceof SVC && estimator.options.C === Infinity;
  const turn = estimators.findIndex((estimator) => isHard(estimator) !== isHard(first));
  if (turn > 0) {
    for (const part of [estimators.slice(0, turn), estimators.slice(turn)]) yield* fitPath(part, staged);
    return;
  }
  // Each fit has a time limit of its own.
  const sharesWork = first.options.timeLimit === undefined;
  if (sharesWork && (first instanceof SVC || first instanceof SVR || first instanceof NuSVR)) {
    const path = (estimators as (typeof first)[]).map(formulationOf);
    const outcomes =
      first instanceof SVC
        ? fitClassifiers(path, first.options, rows, y, { sampleWeight })
        : fitRegressors(path, first.options, rows, y, { sampleWeight });
    for (const outcome of outcomes) yield outcome instanceof Error ? { error: outcome } : outcome;
    return;
  }
  let warmStart: Model | undefined;
  for (const estimator of estimators) {
    try {
      const model = estimator.fit(rows, y, { sampleWeight, warmStart });
      if (estimator.name !== "SGDClassifier") warmStart = model;
      yield model;
    } catch (error) {
      yield { error };
    }
  }
}

function formulationOf(estimator: SVC | SVR | NuSVR): Formulation {
  const { C } = estimator.options;
  if (estimator instanceof SVC) return svcFormulation(C);
  return estimator instanceof SVR
    ? { type: "svr", C, epsilon: estimator.options.epsilon }
    : { type: "nu-svr", C, nu: estimator.options.nu };
}
