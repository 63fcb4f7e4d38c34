import {
  type BackendName,
  type KernelBackend,
  plainKernels,
  type RuntimeSource,
  wasmKernels,
} from "@svm/kernels/internal";
import type { NativeBackend } from "@svm/native/internal";
import { plainSmo, type SmoBackend, wasmSmo, workspaces } from "@svm/qp/internal";
import { type BackendOption, chooseKernels, nativeBackend } from "./backends.js";
import { availableThreads } from "./host.js";
import { MAX_THREADS, poolOf } from "./pool.js";

export interface RuntimeOptions {
  readonly backend?: BackendOption;
  readonly threads?: number;
}

/** Machine code has threads of its own, which start at once. WebAssembly uses workers, and the plain loops only the caller's thread. */
export function runtimeSource({ backend, threads }: RuntimeOptions): RuntimeSource<KernelBackend> {
  const kernels = chooseKernels({ wasm: wasmKernels, plain: plainKernels }, backend);
  const count = Math.min(threads ?? availableThreads(), MAX_THREADS);
  if (kernels.name === "native") return () => ({ kernels, pool: { threads: count } });
  return (isWorthWorkers) => ({ kernels, pool: isWorthWorkers && kernels.name === "wasm" ? poolOf(count) : undefined });
}

/** SMO's loops for a back end that `runtimeSource` has chosen. */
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
