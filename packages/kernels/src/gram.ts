import {
  CsrMatrix,
  checkOptions,
  DenseMatrix,
  either,
  type Matrix,
  type MatrixLike,
  OBJECT,
  oneOf,
  type Precision,
  range,
  SvmError,
  toMatrix,
  toVector,
} from "@svm/linalg";
import type { Coefficients, Runtime } from "./backends/backend.js";
import { builtInParts, combineValues, type Kernel } from "./combined.js";
import { KERNEL_PARAMETERS } from "./definitions.js";
import { builtInExpansion, checkFinite, type Expansion, tabulatedExpansion } from "./expansion.js";
import { resolveGamma } from "./gamma.js";
import { completeKernel, type KernelSpec, PARAMETER_RULES } from "./spec.js";

/** Which kernel to compute, and how exactly. */
export interface KernelOptions {
  /** By name or as data. The parameters that it leaves out are those below, as in `@svm/core`. */
  readonly kernel: KernelSpec;
  /** "scale", the default, is 1 / (columns × the variance of all entries), and "auto" is 1 / columns. Both are of `Y`, if there is one. */
  readonly gamma?: number | "scale" | "auto";
  /** 3 unless given. */
  readonly degree?: number;
  /** 0 unless given. */
  readonly coef0?: number;
  /** "f64" unless given. "f32" is about twice as fast, and good to about six digits. */
  readonly precision?: Precision;
}

function check(owner: string, options: KernelOptions, rows: Matrix): { kernel: Kernel; precision: Precision } {
  const given = checkOptions(owner, options, {
    kernel: either(oneOf(...Object.keys(KERNEL_PARAMETERS)), OBJECT),
    ...PARAMETER_RULES,
    precision: oneOf("f32", "f64"),
  });
  const { kernel, gamma = "scale", degree = 3, coef0 = 0, precision = "f64" } = given;
  // Without values there is nothing to scale by, and no value of γ matters.
  const gammaOf = (): number => (rows.cols === 0 ? 1 : resolveGamma(gamma, rows, new Float64Array(rows.rows).fill(1)));
  return { kernel: completeKernel(kernel, { degree, coef0 }, gammaOf), precision };
}

/**
 * The kernel with every parameter as a number, γ being fixed from the training rows `X`. Pass it as the option `kernel`,
 * and every call uses the same kernel, whatever its rows. It is plain data, and can be saved as JSON.
 */
export function resolveKernel(X: MatrixLike, options: KernelOptions): Kernel {
  return check("resolveKernel", options, toMatrix(X)).kernel;
}

/** Sparse matrices may differ in width, since a missing column is zero. */
function checkPair(X: MatrixLike, Y: MatrixLike): [Matrix, Matrix] {
  const [x, y] = [toMatrix(X, "X"), toMatrix(Y, "Y")];
  if (x instanceof DenseMatrix && y instanceof DenseMatrix && x.cols !== y.cols && x.rows > 0 && y.rows > 0) {
    throw new SvmError("SHAPE_MISMATCH", `X has ${x.cols} columns and Y has ${y.cols}. They must be equally wide.`);
  }
  return [x, y];
}

/** The matrix of K(xᵢ, yⱼ): a row for each row of `X`, a column for each row of `Y`. */
export function kernelBlock(X: MatrixLike, Y: MatrixLike, options: KernelOptions): DenseMatrix {
  const [left, right] = checkPair(X, Y);
  const { kernel, precision } = check("kernelBlock", options, right);
  return new DenseMatrix(left.rows, right.rows, checkFinite(kernelAgainst(kernel, right, precision)(left), right.rows));
}

/** Gives, row after row, the kernel between each row and every vector: an expansion with an output for each vector. */
function kernelAgainst(
  kernel: Kernel,
  vectors: Matrix,
  precision: Precision,
): (X: Matrix, runtime?: Runtime) => Float64Array {
  const count = vectors.rows;
  const weights = new CsrMatrix(count, count, range(count + 1), range(count), new Float64Array(count).fill(1));
  const coefficients = { weights, offsets: new Float64Array(count) };
  const parts = builtInParts(kernel).map((part) => builtInExpansion(part, vectors, coefficients, precision, "exact"));
  return (X, runtime) => {
    let next = 0;
    return combineValues(kernel, () => parts[next++].evaluate(X, runtime));
  };
}

/** The symmetric matrix of K(xᵢ, xⱼ). */
export function gramMatrix(X: MatrixLike, options: KernelOptions): DenseMatrix {
  const matrix = toMatrix(X);
  return kernelBlock(matrix, matrix, check("gramMatrix", options, matrix));
}

/** K(X, Y) · weights, without storing the kernel matrix. */
export function kernelProduct(
  X: MatrixLike,
  Y: MatrixLike,
  weights: ArrayLike<number>,
  options: KernelOptions,
): Float64Array {
  const [left, right] = checkPair(X, Y);
  const { kernel, precision } = check("kernelProduct", options, right);
  const row = new CsrMatrix(
    1,
    right.rows,
    [0, right.rows],
    range(right.rows),
    toVector("weights", weights, right.rows),
  );
  return kernelExpansion(kernel, right, { weights: row, offsets: new Float64Array(1) }, precision).evaluate(left);
}

export function kernelExpansion(
  kernel: Kernel,
  vectors: Matrix,
  coefficients: Coefficients,
  precision: Precision,
): Expansion {
  if (!("kernels" in kernel)) return builtInExpansion(kernel, vectors, coefficients, precision);
  return tabulatedExpansion(kernelAgainst(kernel, vectors, precision), coefficients);
}
