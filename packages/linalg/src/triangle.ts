import { addCombination, addScaled, givens, leadingDot, type Rotation } from "./rotations.js";

/** A lower triangular matrix L that grows and shrinks. Row i has its i + 1 entries and room for at least one more. */
export class Triangle {
  readonly rows: Float64Array[] = [];

  get size(): number {
    return this.rows.length;
  }

  /** Adds a last row. */
  append(offDiagonal: Float64Array, diagonal: number): void {
    const row = new Float64Array(this.size + 2);
    row.set(offDiagonal);
    row[this.size] = diagonal;
    this.rows.push(row);
  }

  /** Overwrites b with L⁻¹b. A shorter b uses the leading block of L. */
  solve(b: Float64Array): Float64Array {
    const { rows } = this;
    let i = 0;
    while (i < b.length && b[i] === 0) i++;
    for (; i < b.length; i++) b[i] = (b[i] - leadingDot(rows[i], b, i)) / rows[i][i];
    return b;
  }

  /** Overwrites b with L⁻ᵀb. A shorter b uses the leading block of L. */
  solveTransposed(b: Float64Array): Float64Array {
    const { rows } = this;
    let i = b.length - 1;
    // Four rows at a time, so that b is read and written a quarter as often.
    for (; i >= 4; i -= 4) {
      for (let k = i; k > i - 4; k--) {
        b[k] /= rows[k][k];
        for (let j = i - 3; j < k; j++) b[j] -= b[k] * rows[k][j];
      }
      const factors = [-b[i - 3], -b[i - 2], -b[i - 1], -b[i]];
      addCombination(b.subarray(0, i - 3), factors, rows.slice(i - 3, i + 1));
    }
    for (; i >= 0; i--) {
      b[i] /= rows[i][i];
      addScaled(b, -b[i], rows[i], i);
    }
    return b;
  }

  /**
   * Clears the one entry that each row from `first` on has beyond the diagonal, which leaves LLᵀ as it is.
   * Returns the rotations: number k is of columns `first` + k and `first` + k + 1.
   */
  retriangulate(first: number): Rotation[] {
    const rotations: Rotation[] = [];
    for (let i = first; i < this.size; i++) {
      const row = this.rows[i];
      let carried = row[first];
      for (let j = first; j < i; j++) {
        const { cos, sin } = rotations[j - first];
        const next = row[j + 1];
        row[j] = cos * carried + sin * next;
        carried = cos * next - sin * carried;
      }
      const rotation = givens(carried, row[i + 1]);
      row[i] = rotation.cos * carried + rotation.sin * row[i + 1];
      row[i + 1] = 0;
      rotations.push(rotation);
    }
    return rotations;
  }
}
