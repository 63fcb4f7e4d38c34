// A LIBSVM model file, in its own terms. After the header comes a line for each support vector, grouped by class:
//
//     coefficient … index:value …
//
// With k classes a line has k − 1 coefficients, one for the pair with each other class. Pairs and classes are in the
// order of the `label` line, and a pair's decision, Σ coefficient·K − rho, is positive for its first class.

import type { CsrMatrix } from "@svm/linalg";
import type { ModelKernel } from "../../state/custom-kernel.js";
import type { SvmType } from "../../state/state.js";

export interface LibsvmFile {
  readonly svmType: SvmType;
  readonly kernel: ModelKernel;
  /** Empty, like `classSizes`, for a model that is not a classifier. */
  readonly labels: readonly number[];
  readonly classSizes: readonly number[];
  readonly rho: readonly number[];
  /** The first class of a pair has the chance 1 / (1 + exp(A·decision + B)). A regression's only A is its Laplace scale. */
  readonly probA?: readonly number[];
  readonly probB?: readonly number[];
  readonly densityMarks?: readonly number[];
  /** For each support vector. */
  readonly coefficients: readonly ArrayLike<number>[];
  /** Its columns are the file's own indices. A precomputed kernel's row holds only its serial number, at index 0. */
  readonly vectors: CsrMatrix;
}

/** The file's name for each kernel that it can hold, and the header lines that go with it. */
export const KERNELS = {
  linear: { name: "linear", parameters: [] },
  poly: { name: "polynomial", parameters: ["degree", "gamma", "coef0"] },
  rbf: { name: "rbf", parameters: ["gamma"] },
  sigmoid: { name: "sigmoid", parameters: ["gamma", "coef0"] },
  precomputed: { name: "precomputed", parameters: [] },
} as const;

export function isLibsvmLabel(label: unknown): label is number {
  return typeof label === "number" && (label | 0) === label;
}

/** Which of its coefficients a support vector of class `own` uses against class `other`. */
export function coefficientPlace(own: number, other: number): number {
  return other < own ? other : other - 1;
}
