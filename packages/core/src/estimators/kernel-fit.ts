// What the kernel estimators share. Each states its task, and this fits it, for one C or for a path of them.

import { SvmError } from "@svm/linalg";
import type { Steps } from "@svm/qp/internal";
import { createModel, type Model } from "../models/model.js";
import type { AnyState } from "../models/state.js";
import type { Label } from "../multiclass/labels.js";
import type { GpuSession } from "../runtime/gpu.js";
import { runtimeSource } from "../runtime/runtime.js";
import { fitKernelPath, type TrainingTask } from "../training/fit.js";
import type { FitOptions, KernelSettings } from "../training/options.js";

type Outputs =
  { readonly kind: "regressor" | "one-class" } | { readonly kind: "classifier"; readonly classes: readonly Label[] };

/** A model for each point of the task's path, or the error that it met. */
export function* fitModels(
  task: TrainingTask,
  outputs: Outputs,
  settings: KernelSettings,
  options: FitOptions,
  session: GpuSession | undefined,
): Steps<(Model | SvmError)[]> {
  const runtime = runtimeSource(settings);
  return (yield* fitKernelPath(task, settings, options, session)).map((state) =>
    state instanceof SvmError ? state : createModel({ ...state, ...outputs } as AnyState, runtime),
  );
}

/** The model of a path of one point. */
export function onlyModel<Fitted extends Model>([outcome]: readonly (Model | SvmError)[]): Fitted {
  if (outcome instanceof SvmError) throw outcome;
  return outcome as Fitted;
}
