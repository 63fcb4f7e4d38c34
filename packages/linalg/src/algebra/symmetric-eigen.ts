// The symmetric QR algorithm. Reflections bring A to a tridiagonal T = QᵀAQ. Then sweeps of rotations, each with
// Wilkinson's shift, drive T's off-diagonal to zero, and turn the columns of Q into the eigenvectors.

import { affine, gather, largestMagnitude, range } from "../arrays.js";
import { type DenseMatrix, zeros } from "../dense.js";
import { type MatrixLike, toMatrix } from "../matrix.js";
import { addScaled, givens, leadingDot, rotate } from "../rotations.js";
import { type Reflection, reflect, reflectionOf } from "./householder.js";
import { checkFactorable, checkOverflow, toSymmetric } from "./operands.js";
import { largestFrom } from "./pivots.js";
import { unitScale } from "./scaling.js";
import { fromColumns, rowViews } from "./transpose.js";

/** A = V diag(values) Vᵀ, where V is `vectors`. */
export interface Eigendecomposition {
  /** From the largest down, so any negative ones come last. */
  readonly values: Float64Array;
  /** Column k belongs to `values[k]`. The columns are orthonormal, and the largest entry of each is positive. */
  readonly vectors: DenseMatrix;
}

/** All the eigenvalues and eigenvectors of a symmetric matrix. One that is not symmetric is refused. */
export function symmetricEigen(A: MatrixLike): Eigendecomposition {
  const matrix = toMatrix(A, "A");
  checkFactorable("symmetricEigen", matrix, 5000);
  const { rows: size, data } = toSymmetric(matrix, "A");
  const scale = unitScale(largestMagnitude(data));
  const upper = Array.from(range(size), (i) => affine(data.subarray(i * size + i, (i + 1) * size), scale));
  const form = tridiagonalize(upper);
  diagonalize(form);

  const order = range(size).sort((a, b) => form.diagonal[b] - form.diagonal[a]);
  const values = gather(form.diagonal, order).map((value) => value / scale);
  checkOverflow("symmetricEigen", values);
  const vectors = Array.from(order, (k) => {
    const vector = form.basis[k];
    return affine(vector, Math.sign(vector[largestFrom(vector, 0)]));
  });
  return { values, vectors: fromColumns(vectors, size) };
}

interface Tridiagonal {
  readonly diagonal: Float64Array;
  /** Entry k joins k and k + 1. */
  readonly offDiagonal: Float64Array;
  /** The columns of Q. */
  readonly basis: Float64Array[];
}

/** Takes the rows of the upper triangle, each from its diagonal entry on, and overwrites them. */
function tridiagonalize(upper: Float64Array[]): Tridiagonal {
  const size = upper.length;
  const reflections: Reflection[] = [];
  for (let k = 0; k + 1 < size; k++) {
    reflections.push(reflectionOf(upper[k].subarray(1)));
    reflectBothSides(reflections[k], upper.slice(k + 1));
  }
  const basis = rowViews(zeros(size, size));
  for (const [j, column] of basis.entries()) {
    column[j] = 1;
    for (let k = j - 1; k >= 0; k--) reflect(reflections[k], column);
  }
  return {
    diagonal: Float64Array.from(upper, (row) => row[0]),
    offDiagonal: Float64Array.from(reflections, ({ image }) => image),
    basis,
  };
}

/** HMH = M − vwᵀ − wvᵀ, where p = τMv and w = p − ½τ(v·p)v. */
function reflectBothSides({ v, tau }: Reflection, upper: readonly Float64Array[]): void {
  if (tau === 0) return;
  const size = v.length;
  const w = new Float64Array(size);
  for (let i = 0; i < size; i++) {
    const row = upper[i];
    const own = v[i];
    let total = row[0] * own;
    for (let j = i + 1; j < size; j++) {
      total += row[j - i] * v[j];
      w[j] += row[j - i] * own;
    }
    w[i] = tau * (w[i] + total);
  }
  addScaled(w, -0.5 * tau * leadingDot(v, w, size), v, size);
  for (let i = 0; i < size; i++) {
    const row = upper[i];
    const ownV = v[i];
    const ownW = w[i];
    for (let j = i; j < size; j++) row[j - i] -= ownV * w[j] + ownW * v[j];
  }
}

/** With Wilkinson's shift the last off-diagonal entry always vanishes, as a rule in two or three sweeps. */
function diagonalize(form: Tridiagonal): void {
  const { diagonal, offDiagonal } = form;
  // A's largest entry is near 1, so the last term is far below what rounding has already changed.
  const isNegligible = (k: number): boolean =>
    Math.abs(offDiagonal[k]) <= Number.EPSILON * (Math.abs(diagonal[k]) + Math.abs(diagonal[k + 1]) + Number.EPSILON);
  for (let last = diagonal.length - 1; last > 0; ) {
    let first = last;
    while (first > 0 && !isNegligible(first - 1)) first--;
    if (first > 0) offDiagonal[first - 1] = 0;
    if (first === last) last--;
    else sweep(form, first, last);
  }
}

/** One implicit QR step on a block. The first rotation makes an entry outside the band, and the others chase it out. */
function sweep({ diagonal, offDiagonal, basis }: Tridiagonal, first: number, last: number): void {
  const halfGap = (diagonal[last - 1] - diagonal[last]) / 2;
  const square = offDiagonal[last - 1] ** 2;
  const shift = diagonal[last] - square / (halfGap + (halfGap < 0 ? -1 : 1) * Math.sqrt(halfGap ** 2 + square));
  let kept = diagonal[first] - shift;
  let bulge = offDiagonal[first];
  for (let k = first; k < last; k++) {
    const rotation = givens(kept, bulge);
    const { cos, sin } = rotation;
    if (k > first) offDiagonal[k - 1] = cos * kept + sin * bulge;
    const mixed = sin * (diagonal[k + 1] - diagonal[k]) + 2 * cos * offDiagonal[k];
    diagonal[k] += sin * mixed;
    diagonal[k + 1] -= sin * mixed;
    kept = cos * mixed - offDiagonal[k];
    offDiagonal[k] = kept;
    if (k + 1 < last) {
      bulge = sin * offDiagonal[k + 1];
      offDiagonal[k + 1] *= cos;
    }
    rotate(basis[k], basis[k + 1], rotation, basis.length);
  }
}
