// From the `kernel` option to the model's kernel and the source of its training values.

import {
  builtInParts,
  builtInSource,
  completeKernel,
  Frame,
  isStationary,
  type KernelSource,
  resolveGamma,
} from "@svm/kernels/internal";
import { largestMagnitude, type Matrix, SvmError, toDense } from "@svm/linalg";
import { callKernel, denseRows, type ModelKernel } from "../models/custom-kernel.js";
import type { KernelSettings } from "./options.js";

export interface PreparedKernel {
  readonly kernel: ModelKernel;
  readonly source: KernelSource;
  /** Where the linear kernel was centred, which its intercept must undo. */
  readonly frame?: Frame;
}

export interface KernelRequest {
  readonly settings: KernelSettings;
  readonly sampleWeights: Float64Array;
  /** Whether Σβ = 0. Moving the origin then changes only the intercept of a linear machine. */
  readonly isBalanced: boolean;
  readonly mayBeSingle: boolean;
  readonly Memory: ArrayBufferConstructor | SharedArrayBufferConstructor;
}

export function prepareKernel(
  X: Matrix,
  { settings, sampleWeights, isBalanced, mayBeSingle, Memory }: KernelRequest,
): PreparedKernel {
  const given = settings.kernel;
  if (given === "precomputed") return { kernel: { type: given }, source: precomputedSource(X) };
  if (typeof given === "function") {
    const rows = denseRows(X, X.cols);
    const at = (i: number, j: number): number => callKernel(given, rows[Math.min(i, j)], rows[Math.max(i, j)]);
    checkSymmetric(Math.min(X.rows, 16), (i, j) => callKernel(given, rows[i], rows[j]), "The kernel function");
    return { kernel: { type: "function", evaluate: given }, source: { kind: "entries", at } };
  }
  const kernel = completeKernel(given, settings, () => resolveGamma(settings.gamma, X, sampleWeights));
  if ("kernels" in kernel) {
    const parts = builtInParts(kernel).map((part) => new Frame(part, X).place(X, Memory));
    return { kernel, source: { kind: "combined", kernel, parts } };
  }
  const isCentredLinear = kernel.type === "linear" && isBalanced;
  const frame = new Frame(kernel, X, isStationary(kernel) || isCentredLinear);
  return {
    kernel,
    source: builtInSource(kernel, frame.place(X, Memory), mayBeSingle, Memory),
    frame: isCentredLinear ? frame : undefined,
  };
}

function precomputedSource(X: Matrix): KernelSource {
  const { rows, cols } = X;
  if (rows !== cols) {
    throw new SvmError(
      "SHAPE_MISMATCH",
      `A precomputed kernel must be square, got ${rows}×${cols}. Give K(xᵢ, xⱼ) for all training rows.`,
    );
  }
  const { data } = toDense(X);
  checkSymmetric(rows, (i, j) => data[i * cols + j], "A precomputed kernel", largestMagnitude(data));
  // One triangle only: it is exactly symmetric.
  return { kind: "entries", at: (i, j) => (i < j ? data[i * cols + j] : data[j * cols + i]) };
}

/** The tolerance lets through a matrix that was computed in float32. */
function checkSymmetric(size: number, at: (i: number, j: number) => number, name: string, scale?: number): void {
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < i; j++) {
      const [below, above] = [at(i, j), at(j, i)];
      if (Math.abs(below - above) <= 1e-5 * (scale ?? Math.abs(below) + Math.abs(at(i, i)))) continue;
      throw new SvmError(
        "INVALID_KERNEL",
        `${name} must be symmetric, but gives ${below} for rows ${i} and ${j}, and ${above} for ${j} and ${i}.`,
      );
    }
  }
}
