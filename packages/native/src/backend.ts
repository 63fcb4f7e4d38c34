import type { KernelBackend } from "@svm/kernels/internal";
import type { LinearBackend } from "@svm/linear/internal";
import type { SmoBackend, Workspaces } from "@svm/qp/internal";
import { type Addon, loadAddon, type OutOfMemory } from "./addon.js";
import { nativeKernels } from "./kernels.js";
import { nativeLinear } from "./linear.js";
import { nativeSmo } from "./smo.js";

export interface NativeBackend {
  readonly kernels: KernelBackend;
  /** The solver's own package lays out its memory, so a program that only predicts never needs this. */
  smo(workspaces: Workspaces): SmoBackend;
  linear(threads: number): LinearBackend;
}

/** Throws an error whose message says why the addon cannot run here. */
export function loadBackend(outOfMemory: OutOfMemory, addon: Addon = loadAddon()): NativeBackend {
  return {
    kernels: nativeKernels(addon, outOfMemory),
    smo: (workspaces) => nativeSmo(addon, workspaces, outOfMemory),
    linear: (threads) => (stored) => nativeLinear(addon, outOfMemory, stored, threads),
  };
}
