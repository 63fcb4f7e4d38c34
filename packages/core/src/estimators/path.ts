// Fits that differ only in C. Each starts from the one before, and kernel estimators share their kernel values too.

import type { AnyModel } from "@svm/model";
import type { Steps } from "@svm/qp/internal";
import type { FitRuntime } from "../runtime/runtime.js";
import type { Estimator } from "./estimator.js";
import { KernelEstimator } from "./kernel-estimator.js";
import type { Staged } from "./stages.js";

/** An estimator's model, or what its fit threw. */
export interface PathFit {
  readonly estimator: Estimator;
  readonly fitted: AnyModel | { readonly error: unknown };
}

/** Hands `use` the fits in order, those that were made together in one call. An error that is the same for every C may be thrown. */
export function* fitPath(
  estimators: readonly Estimator[],
  staged: Staged,
  runtimeOf: (estimator: Estimator) => FitRuntime,
  use: (fits: readonly PathFit[]) => Steps<void>,
): Steps<void> {
  const [first] = estimators;
  const { rows, y, sampleWeight } = staged;
  // With a time limit, each fit has its own.
  if (first instanceof KernelEstimator && first.options.timeLimit === undefined) {
    const path = (estimators as KernelEstimator[]).map(({ formulation }) => formulation);
    // A hard margin is another formulation, and so another path.
    const own = path.filter(({ type }) => type === path[0].type);
    const outcomes = yield* first.fitPathInSteps(own, rows, y, { sampleWeight }, runtimeOf(first));
    yield* use(
      outcomes.map((outcome, k) => ({
        estimator: estimators[k],
        fitted: outcome instanceof Error ? { error: outcome } : outcome,
      })),
    );
    if (own.length < path.length) yield* fitPath(estimators.slice(own.length), staged, runtimeOf, use);
    return;
  }
  let warmStart: AnyModel | undefined;
  for (const estimator of estimators) {
    let fitted: PathFit["fitted"];
    try {
      fitted = yield* estimator.fitInSteps(rows, y, { sampleWeight, warmStart }, runtimeOf(estimator));
      if (fitted.state.hasRows) warmStart = fitted;
    } catch (error) {
      fitted = { error };
    }
    yield* use([{ estimator, fitted }]);
  }
}
