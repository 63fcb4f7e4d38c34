import type { KernelBackend, RuntimeSource, VectorBackend } from "@svm/kernels/internal";
import { wasmVectors } from "@svm/kernels/internal";
import type { Rules } from "@svm/linalg";
import { COUNT } from "@svm/linalg";
import { WORKER_SOURCE } from "../generated/worker.js";
import type { BackendOption } from "./backends.js";
import { BACKEND, chooseKernels } from "./backends.js";
import { availableThreads } from "./host.js";
import { MAX_THREADS, WorkerPool } from "./pool.js";

/** Where a model predicts. */
export interface RuntimeOptions {
  /** For large predictions. The cores available, unless given. */
  readonly threads?: number;
  /** What does the arithmetic. "auto" (the default) is the fastest that is there. A saved model is tied to none. */
  readonly backend?: BackendOption;
}

export const RUNTIME_RULES: Rules<RuntimeOptions> = { threads: COUNT, backend: BACKEND };

const LOOP_WORKERS = /* @__PURE__ */ new WorkerPool(WORKER_SOURCE);

/** For a model that was not fitted here. Its WebAssembly only predicts, so that a bundle holds no more. */
export function runtimeSource(options: RuntimeOptions): RuntimeSource {
  return runtimeWith(wasmVectors, LOOP_WORKERS, options);
}

/** Machine code has threads of its own, which start at once. WebAssembly uses workers, and the plain loops only the caller's thread. */
export function runtimeWith<Wasm extends VectorBackend>(
  wasm: Wasm,
  workers: WorkerPool,
  { backend, threads }: RuntimeOptions,
): RuntimeSource<KernelBackend | Wasm> {
  const kernels = chooseKernels(wasm, backend);
  const count = Math.min(threads ?? availableThreads(), MAX_THREADS);
  if (kernels.name === "native") return () => ({ kernels, pool: { threads: count } });
  return (isWorthWorkers) => ({
    kernels,
    pool: isWorthWorkers && kernels.name === "wasm" ? workers.forLoops(count) : undefined,
  });
}
