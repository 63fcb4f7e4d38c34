// A GPU's kernel matrix, as the solver sees it.

import { type BuiltInSource, DenseTransform, type DeviceKernel, pairFunctionOf } from "@svm/kernels/internal";
import { remedy, type Warning, warning } from "@svm/linalg";
import { pick, SCALE_FEATURES } from "@svm/linalg/internal";
import { awaited, type HoldsGradient, type SolverMatrix, type Steps } from "@svm/qp/internal";
import type { GpuSession } from "../runtime/gpu.js";

export const FINISHED_ON_CPU: Warning = warning(
  "FINISHED_ON_CPU",
  "Rounding in float32, which is all that a GPU has, is too large for this problem, so the CPU solved it in float64.",
  SCALE_FEATURES,
  remedy("Lower the penalty", "C"),
  remedy("Raise the tolerance", "tol"),
);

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
