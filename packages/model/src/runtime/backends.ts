// The back ends that are there, and the choice between them.

import type { BackendName, KernelBackend, VectorBackend } from "@svm/kernels/internal";
import { plainKernels } from "@svm/kernels/internal";
import { hasSimd, oneOf, type Rule, remedy, SvmError } from "@svm/linalg";
import { outOfMemory } from "@svm/linalg/internal";
import type * as Native from "@svm/native/internal";
import { locateNative } from "#native";

/** What does the arithmetic. "auto" is the fastest that is there: machine code, then WebAssembly, then TypeScript alone. */
export type BackendOption = "auto" | BackendName;

export const BACKEND: Rule = oneOf("auto", "native", "wasm", "plain");

/** What this package uses of the addon. Our declarations must not import its own types, since it may not be installed. */
interface NativeKernels {
  readonly kernels: KernelBackend;
}

/** The loaded addon, or why there is none. */
let native: Native.NativeBackend | string | undefined;

export function nativeBackend(): NativeKernels | string {
  native ??= loadNative();
  return native;
}

function loadNative(): Native.NativeBackend | string {
  const path = locateNative();
  if (!path) return "it needs Node, with the package @svm/native installed";
  try {
    const { createRequire } = globalThis.process.getBuiltinModule("node:module");
    const { loadBackend }: typeof Native = createRequire(path)(path);
    return loadBackend(outOfMemory);
  } catch (error) {
    return (error as Error).message;
  }
}

/** One that is asked for by name and is absent is an error. */
export function chooseKernels<Wasm extends VectorBackend>(
  wasm: Wasm,
  option: BackendOption = "auto",
): KernelBackend | Wasm {
  if (option === "plain") return plainKernels;
  const found = option === "wasm" ? "this engine does not run WebAssembly SIMD" : nativeBackend();
  if (typeof found !== "string") return found.kernels;
  if (option !== "native" && hasSimd()) return wasm;
  if (option === "auto") return plainKernels;
  throw new SvmError("NOT_AVAILABLE", `The ${option} back end is not available: ${found}.`, [
    remedy("Take the fastest that is there", "backend", "auto"),
  ]);
}
