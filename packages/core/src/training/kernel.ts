// From the `kernel` option to the model's kernel and the source of its training values.

import type { Kernel } from "@svm/kernels";
import {
  BuiltInSource,
  CombinedSource,
  completeKernel,
  EntrySource,
  isStationary,
  type KernelSource,
  resolveGamma,
  type SourceOptions,
} from "@svm/kernels/internal";
import { largestMagnitude, type Matrix, SvmError, toDense } from "@svm/linalg";
import type { KernelFunction } from "@svm/model";
import type { ModelKernel } from "@svm/model/internal";
import { callKernel, denseRows } from "@svm/model/internal";
import type { KernelSettings } from "./options.js";

export function resolveKernel(settings: KernelSettings, X: Matrix, sampleWeights: Float64Array): ModelKernel {
  const given = settings.kernel;
  if (given === "precomputed") return { type: given };
  if (typeof given === "function") return { type: "function", evaluate: given };
  return completeKernel(given, settings, () => resolveGamma(settings.gamma, X, sampleWeights));
}

/** The source of a table or a function, which no back end holds. Nothing is returned for any other kernel. */
export function entrySourceOf(kernel: ModelKernel, X: Matrix): EntrySource | undefined {
  if (kernel.type === "precomputed") return precomputedSource(X);
  return kernel.type === "function" ? functionSource(kernel.evaluate, X) : undefined;
}

/** `isBalanced` says that Σβ = 0. Moving the origin then changes only the intercept of a linear machine. */
export function packedSourceOf(kernel: Kernel, X: Matrix, options: SourceOptions, isBalanced: boolean): KernelSource {
  if ("kernels" in kernel) return new CombinedSource(kernel, X, options.runtime);
  return new BuiltInSource(kernel, X, options, isStationary(kernel) || (kernel.type === "linear" && isBalanced));
}

function functionSource(evaluate: KernelFunction, X: Matrix): EntrySource {
  const rows = denseRows(X, X.cols);
  checkSymmetric(Math.min(X.rows, 16), (i, j) => callKernel(evaluate, rows[i], rows[j]), "The kernel function");
  return new EntrySource((i, j) => callKernel(evaluate, rows[Math.min(i, j)], rows[Math.max(i, j)]));
}

function precomputedSource(X: Matrix): EntrySource {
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
  return new EntrySource((i, j) => (i < j ? data[i * cols + j] : data[j * cols + i]));
}

/** The tolerance lets through a matrix that was computed in float32. */
function checkSymmetric(size: number, at: (i: number, j: number) => number, name: string, scale?: number): void {
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < i; j++) {
      const below = at(i, j);
      const above = at(j, i);
      if (Math.abs(below - above) <= 1e-5 * (scale ?? Math.abs(below) + Math.abs(at(i, i)))) continue;
      throw new SvmError(
        "INVALID_KERNEL",
        `${name} must be symmetric, but gives ${below} for rows ${i} and ${j}, and ${above} for ${j} and ${i}.`,
      );
    }
  }
}
