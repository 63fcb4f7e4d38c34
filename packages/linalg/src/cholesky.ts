import { leadingDot, type Rotation, rotate } from "./rotations.js";
import { Triangle } from "./triangle.js";

/**
 * H = LLᵀ for a positive semidefinite H that changes by a row and column at a time, each change in O(size²).
 * Only the last pivot may be zero (or, by rounding, negative), and while it is, H must not grow.
 */
export class Cholesky {
  readonly #factor = new Triangle();
  /** How far the last entry of LLᵀ exceeds that of H, because L cannot hold a negative pivot. */
  #surplus = 0;

  get size(): number {
    return this.#factor.size;
  }

  /** The square of L's last diagonal entry: the least vᵀHv among the v that end in 1. */
  get lastPivot(): number {
    return this.#factor.rows[this.size - 1][this.size - 1] ** 2 - this.#surplus;
  }

  set lastPivot(pivot: number) {
    this.#factor.rows[this.size - 1][this.size - 1] = Math.sqrt(Math.max(pivot, 0));
    this.#surplus = Math.max(-pivot, 0);
  }

  /** Borders H with a last column, which is overwritten. */
  append(offDiagonal: Float64Array, diagonal: number): void {
    const row = this.#factor.solve(offDiagonal);
    this.#factor.append(row, 0);
    this.lastPivot = diagonal - leadingDot(row, row, row.length);
  }

  /** Rotates coordinates k and k + 1 of H by `rotations[k]`, for each k in turn, and then drops the last coordinate. */
  rotateAndDropLast(rotations: readonly Rotation[]): void {
    const { rows } = this.#factor;
    for (let k = 0; k < rotations.length; k++) rotate(rows[k], rows[k + 1], rotations[k], k + 2);
    rows.pop();
    const first = rotations.findIndex(({ sin }) => sin !== 0);
    if (first >= 0) this.#factor.retriangulate(first);
    // Only the last rotation hands any of the old last coordinate on, and only to the new last one.
    this.#surplus *= (rotations.at(-1)?.sin ?? 0) ** 2;
    if (this.#surplus > 0) this.lastPivot = rows[this.size - 1][this.size - 1] ** 2 - this.#surplus;
  }

  /** Drops row and column k of a positive definite H. */
  remove(k: number): void {
    this.#factor.rows.splice(k, 1);
    this.#factor.retriangulate(k);
  }

  /** Overwrites b with H⁻¹b. */
  solve(b: Float64Array): Float64Array {
    return this.#factor.solveTransposed(this.#factor.solve(b));
  }

  /** The v that ends in 1 and has Hv = (0, …, 0, lastPivot). If H is singular, it spans the null space. */
  lastConjugate(): Float64Array {
    const last = this.size - 1;
    const v = this.#factor.rows[last].slice(0, last + 1);
    for (let k = 0; k < last; k++) v[k] = -v[k];
    this.#factor.solveTransposed(v.subarray(0, last));
    v[last] = 1;
    return v;
  }
}
