export { CsrMatrix, DenseMatrix, SvmError } from "@svm/linalg";
export type { Kernel } from "./combined.js";
export type { BuiltInKernel } from "./definitions.js";
export { gramMatrix, type KernelOptions, kernelBlock, kernelProduct, resolveKernel } from "./gram.js";
export type { KernelSpec } from "./spec.js";
