import { CsrMatrix, DenseMatrix, type Matrix, type MatrixLike, SvmError, toMatrix } from "@svm/linalg";
import { checkOptions, OBJECT, oneOf, type Precision, range, toVector, zeros } from "@svm/linalg/internal";
import { checkKernel, combineValues, type Kernel } from "./combined.js";
import { type BuiltInKernel, pairFunctionOf } from "./definitions.js";
import { asFloats } from "./encoding.js";
import { KernelEvaluator, padded } from "./evaluator.js";
import { builtInExpansion, checkFinite, type Expansion, tabulatedExpansion } from "./expansion.js";
import { Frame } from "./frame.js";

/** Which kernel to compute, and how exactly. */
export interface KernelOptions {
  readonly kernel: Kernel;
  /** "f64" unless given. "f32" is about twice as fast, and good to about six digits. */
  readonly precision?: Precision;
}

/** Kernel values computed per pass, which bounds the workspace. */
const BATCH_VALUES = 2 ** 21;

function check(owner: string, options: KernelOptions): Required<KernelOptions> {
  const { kernel, precision = "f64" } = checkOptions(owner, options, {
    kernel: OBJECT,
    precision: oneOf("f32", "f64"),
  });
  return { kernel: checkKernel(kernel), precision };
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
  const { kernel, precision } = check("kernelBlock", options);
  const [left, right] = checkPair(X, Y);
  return new DenseMatrix(left.rows, right.rows, checkFinite(blockValues(kernel, left, right, precision), right.rows));
}

function blockValues(kernel: Kernel, left: Matrix, right: Matrix, precision: Precision): Float64Array {
  return combineValues(kernel, (part) => builtInBlock(part, left, right, precision));
}

function builtInBlock(kernel: BuiltInKernel, left: Matrix, right: Matrix, precision: Precision): Float64Array {
  const out = zeros(left.rows, right.rows);
  const frame = new Frame(kernel, right);
  const [x, y] = [left, right].map((side) => ({
    rows: asFloats(frame.place(side), pairFunctionOf(kernel)),
    members: range(side.rows),
  }));
  const stride = padded(right.rows);
  const batchSize = Math.min(left.rows, Math.ceil(BATCH_VALUES / stride));
  const evaluator = new KernelEvaluator({ x, y, precision, valueCount: batchSize * stride });
  for (let first = 0; first < left.rows; first += batchSize) {
    const batch = x.members.subarray(first, first + batchSize);
    evaluator.rows(
      batch,
      batch.map((_, k) => k * stride),
    );
    for (const [k, row] of batch.entries())
      out.data.set(evaluator.values.subarray(k * stride, k * stride + right.rows), row * right.rows);
  }
  evaluator.release();
  return out.data;
}

/** The symmetric matrix of K(xᵢ, xⱼ). */
export function gramMatrix(X: MatrixLike, options: KernelOptions): DenseMatrix {
  const matrix = toMatrix(X);
  return kernelBlock(matrix, matrix, check("gramMatrix", options));
}

/** K(X, Y) · weights, without storing the kernel matrix. */
export function kernelProduct(
  X: MatrixLike,
  Y: MatrixLike,
  weights: ArrayLike<number>,
  options: KernelOptions,
): Float64Array {
  const { kernel, precision } = check("kernelProduct", options);
  const [left, right] = checkPair(X, Y);
  const row = new CsrMatrix(
    1,
    right.rows,
    [0, right.rows],
    range(right.rows),
    toVector("weights", weights, right.rows),
  );
  return kernelExpansion(kernel, right, row, precision).evaluate(left);
}

export function kernelExpansion(kernel: Kernel, vectors: Matrix, weights: CsrMatrix, precision: Precision): Expansion {
  if (!("kernels" in kernel)) return builtInExpansion(kernel, vectors, weights, precision);
  return tabulatedExpansion((X) => blockValues(kernel, X, vectors, precision), weights);
}
