// Which fits a GPU serves, and its kernel matrix as the solver sees it.

import { type BuiltInSource, DenseTransform, type DeviceKernel, pairFunctionOf } from "@svm/kernels/internal";
import { remedy, type Warning, warning } from "@svm/linalg";
import { pick, SCALE_FEATURES } from "@svm/linalg/internal";
import { awaited, type HoldsGradient, type SolverMatrix, type Steps } from "@svm/qp/internal";
import type { GpuSession } from "../runtime/gpu.js";
import type { KernelSettings } from "./options.js";

export const FINISHED_ON_CPU: Warning = warning(
  "FINISHED_ON_CPU",
  "Rounding in float32, which is all that a GPU has, is too large for this problem, so the CPU solved it in float64.",
  SCALE_FEATURES,
  remedy("Lower the penalty", "C"),
  remedy("Raise the tolerance", "tol"),
);

/** Says why these options leave a GPU nothing to do, if they do. */
export function gpuNotUsed(options: Partial<KernelSettings> & { readonly C?: number }): Warning | undefined {
  const reason = reasonAgainstGpu(options);
  return reason === undefined
    ? undefined
    : { code: "GPU_NOT_USED", message: `The fit ran on the CPU, because ${reason}.` };
}

function reasonAgainstGpu({ kernel, precision, solver, C }: Parameters<typeof gpuNotUsed>[0]): string | undefined {
  if (kernel === undefined) return "a linear estimator has no kernel values for a GPU to compute";
  if (typeof kernel === "function" || kernel === "precomputed" || (typeof kernel === "object" && "kernels" in kernel))
    return "a GPU computes only the built-in kernels, one at a time";
  const needsFloat64 =
    C === Infinity ? "a hard margin needs" : solver === "active-set" ? "the active-set solver needs" : undefined;
  if (needsFloat64 ?? precision === "f64") return `${needsFloat64 ?? "the options ask for"} float64, which a GPU lacks`;
  return undefined;
}

export function* openGpuKernel(session: GpuSession, source: BuiltInSource): Steps<DeviceKernel & HoldsGradient> {
  const rows = yield* awaited(session.hold(source.X, new DenseTransform(source.transform, source.X, source.kernel)));
  return yield* awaited(rows.openKernel(pairFunctionOf(source.kernel), session.signal));
}

/** Row k of the matrix is training row `members[k]`. */
export function gpuMatrix(gpu: DeviceKernel & HoldsGradient, members: Int32Array): SolverMatrix {
  return {
    size: members.length,
    precision: "f32",
    block: (rows, columns, out, starts) =>
      gpu.block(pick(members, rows), pick(members, columns), out as Float32Array, starts),
    product: (rows, columns, weights, out) => gpu.product(pick(members, rows), pick(members, columns), weights, out),
    openGradient: (variables) => gpu.openGradient({ ...variables, rows: pick(members, variables.rows) }),
  };
}
