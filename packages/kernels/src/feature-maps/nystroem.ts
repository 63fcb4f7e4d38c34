// With landmarks Z and K(Z, Z) = LLᵀ, the features z(x) = L⁻¹K(Z, x) have z(x)·z(y) = K(x, Z) K(Z, Z)⁻¹ K(Z, y):
// the kernel between the two rows' projections onto the landmarks.

import { CsrMatrix, DenseMatrix, type Matrix, range, SvmError } from "@svm/linalg";
import { Cholesky } from "@svm/linalg/internal";
import type { Runtime } from "../backends/backend.js";
import type { Kernel } from "../combined.js";
import { gramMatrix, kernelExpansion } from "../gram.js";

/** Added to the diagonal, as a share of it. A landmark that repeats the others then gives a feature near 0. */
const RIDGE = 1e-9;

/** The lower triangle of L⁻¹, row after row. */
export function nystroemFactor(kernel: Kernel, landmarks: Matrix): Float64Array {
  const K = gramMatrix(landmarks, { kernel });
  const factor = new Cholesky();
  const inverse = new Float64Array((K.rows * (K.rows + 1)) / 2);
  for (let i = 0; i < K.rows; i++) {
    const row = K.row(i);
    factor.append(row.subarray(0, i), row[i] * (1 + RIDGE) || 1);
    if (!(factor.lastPivot > 0)) {
      throw new SvmError(
        "INDEFINITE_KERNEL",
        "Nystroem needs a positive semidefinite kernel, and this one is not. Use rbf.",
      );
    }
    // Row i of L⁻¹ is the vector that is conjugate to the earlier landmarks, scaled to length 1 in feature space.
    inverse.set(
      factor.lastConjugate().map((value) => value / Math.sqrt(factor.lastPivot)),
      (i * (i + 1)) / 2,
    );
  }
  return inverse;
}

export function nystroemMap(
  kernel: Kernel,
  landmarks: Matrix,
  factor: Float64Array,
): (X: Matrix, runtime?: Runtime) => DenseMatrix {
  const count = landmarks.rows;
  const indptr = range(count + 1).map((i) => (i * (i + 1)) / 2);
  const indices = new Int32Array(factor.length);
  for (let i = 0; i < count; i++) indices.set(range(i + 1), indptr[i]);
  const weights = new CsrMatrix(count, count, indptr, indices, factor);
  const expansion = kernelExpansion(kernel, landmarks, { weights, offsets: new Float64Array(count) }, "f64");
  return (X, runtime) => new DenseMatrix(X.rows, count, expansion.evaluate(X, runtime));
}
