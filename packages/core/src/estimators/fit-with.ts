import type { Steps } from "@svm/qp/internal";
import type { Rows } from "../models/input.js";
import type { Model } from "../models/model.js";
import type { Label } from "../multiclass/labels.js";
import type { GpuSession } from "../runtime/gpu.js";
import type { FitOptions } from "../training/options.js";
import type { Estimator } from "./estimator.js";

/** A fit inside another. Without a GPU it is `fit` itself, which a subclass may have replaced. */
export function* fitWith(
  session: GpuSession | undefined,
  estimator: Estimator,
  X: Rows,
  y: ArrayLike<Label>,
  options: FitOptions,
): Steps<Model> {
  if (session && estimator.internalFit) return yield* estimator.internalFit(X, y, options, session);
  return estimator.fit(X, y, options);
}
