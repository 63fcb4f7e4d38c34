import { gather, largestMagnitude, range } from "../arrays.js";
import { leadingDot } from "../rotations.js";
import { Triangle } from "../triangle.js";
import { largestFrom, swap } from "./pivots.js";

/** Gaussian elimination with partial pivoting: a square M, with its rows reordered, is LU. A zero pivot gives NaN. */
export class LU {
  /** The largest entry of U. Rounding errors grow with it. */
  readonly growth: number = 0;
  readonly #order: Int32Array;
  readonly #lower = new Triangle();
  /** Uᵀ */
  readonly #upper = new Triangle();

  /** Works from left to right, so that every inner loop is a dot product. */
  constructor(columns: readonly Float64Array[]) {
    const size = columns.length;
    const rows = Array.from({ length: size }, () => new Float64Array(size));
    this.#order = range(size);
    for (let j = 0; j < size; j++) {
      const column = gather(columns[j], this.#order);
      for (let i = 1; i < size; i++) column[i] -= leadingDot(rows[i], column, Math.min(i, j));
      const pivot = largestFrom(column, j);
      swap(column, j, pivot);
      swap(rows, j, pivot);
      swap(this.#order, j, pivot);
      for (let i = j + 1; i < size; i++) rows[i][j] = column[i] / column[j];
      this.#lower.append(rows[j].subarray(0, j), 1);
      this.#upper.append(column.subarray(0, j), column[j]);
      this.growth = Math.max(this.growth, largestMagnitude(column));
    }
  }

  /** M⁻¹b */
  solve(b: Float64Array): Float64Array {
    return this.#upper.solveTransposed(this.#lower.solve(gather(b, this.#order)));
  }

  /** M⁻ᵀb */
  solveTransposed(b: Float64Array): Float64Array {
    const ordered = this.#lower.solveTransposed(this.#upper.solve(b.slice()));
    const x = new Float64Array(b.length);
    for (const [place, row] of this.#order.entries()) x[row] = ordered[place];
    return x;
  }
}
