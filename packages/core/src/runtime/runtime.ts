import type { BackendName, KernelBackend, RuntimeSource } from "@svm/kernels/internal";
import { wasmKernels } from "@svm/kernels/internal";
import type { Matrix } from "@svm/linalg";
import { type LinearBackend, plainLinear, wasmLinear } from "@svm/linear/internal";
import type { FittedModel, RuntimeOptions } from "@svm/model/internal";
import { nativeBackend, runtimeWith, withReadyDecisions } from "@svm/model/internal";
import type { NativeBackend } from "@svm/native/internal";
import type { Steps } from "@svm/qp/internal";
import { awaited, plainSmo, type SmoBackend, wasmSmo, workspaces } from "@svm/qp/internal";
import type { GpuSession } from "./gpu.js";
import { gpuNotUsed } from "./gpu.js";
import { WORKERS } from "./workers.js";

/** Where a fit runs, and for how long. Estimators pass it down unread. */
export interface FitRuntime {
  /** The back end and threads, which the model keeps. */
  readonly cpu: RuntimeSource<KernelBackend>;
  readonly gpu: GpuSession | undefined;
  /** In seconds. */
  readonly timeLimit: number;
}

/** It has the GPU only if that can serve an estimator with these options. */
export function fitRuntime(options: RuntimeOptions & { readonly timeLimit?: number }, gpu?: GpuSession): FitRuntime {
  return {
    cpu: runtimeWith(wasmKernels, WORKERS, options),
    gpu: gpu && !gpuNotUsed(options) ? gpu : undefined,
    timeLimit: options.timeLimit ?? Infinity,
  };
}

/** A model that was just fitted with weight 0 for the rows at `places`, with its decisions for those `rows` ready. */
export function* withHeldOutDecisions<Fitted extends FittedModel>(
  model: Fitted,
  rows: Matrix,
  places: Int32Array,
  { gpu }: FitRuntime,
): Steps<Fitted> {
  const table = gpu && (yield* awaited(gpu.decideHeldOut(model, rows, places)));
  return table ? withReadyDecisions(model, { X: rows, rows, table }) : model;
}

/** SMO's loops for a back end that `fitRuntime` has chosen. */
export function smoBackendOf(name: BackendName): SmoBackend {
  switch (name) {
    case "native":
      return (nativeBackend() as NativeBackend).smo(workspaces);
    case "wasm":
      return wasmSmo;
    case "plain":
      return plainSmo;
  }
}

/** The linear solvers' loops for such a back end. */
export function linearBackendOf(name: BackendName, threads: number): LinearBackend {
  switch (name) {
    case "native":
      return (nativeBackend() as NativeBackend).linear(threads);
    case "wasm":
      return wasmLinear;
    case "plain":
      return plainLinear;
  }
}
