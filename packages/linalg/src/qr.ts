import { addCombination, givens, leadingDot, type Rotation, rotate } from "./rotations.js";
import { Triangle } from "./triangle.js";

/**
 * M = YR for a matrix M with independent columns, whose rows and columns are added and removed, each in O(rows²).
 * [Y Z] is square and orthogonal, so Z spans the null space of Mᵀ. R is upper triangular, and is stored as Rᵀ.
 *
 * Every change adds or removes the last column of Z, so that a factor of ZᵀPZ can follow it. A change that removes
 * one first rotates neighbouring columns of Z, and returns those rotations.
 */
export class UpdatedQR {
  readonly Y: Float64Array[] = [];
  readonly Z: Float64Array[] = [];
  /** Each column of Z is zero from here on. Appended rows leave Z triangular, which halves the work with it. */
  readonly #ends: number[] = [];
  /** While M has never had a column, each column of Z is ±1 in one row. These are the rows, and no loop need search. */
  #units: number[] | undefined = [];
  readonly #triangle = new Triangle();
  readonly #capacity: number;

  /** M starts empty, and may grow to `capacity` rows. */
  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get rows(): number {
    return this.Y.length + this.Z.length;
  }

  appendRow(entries: ArrayLike<number>): void {
    const length = this.rows + 1;
    const z = new Float64Array(this.#capacity);
    z[length - 1] = 1;
    // The new row lies under R, and is rotated into it from left to right.
    const rotations: Rotation[] = [];
    this.#triangle.rows.forEach((column, c) => {
      let below = entries[c];
      for (let i = 0; i <= c; i++) {
        if (i === c) rotations.push(givens(column[c], below));
        const { cos, sin } = rotations[i];
        const above = column[i];
        column[i] = cos * above + sin * below;
        below = cos * below - sin * above;
      }
      rotate(this.Y[c], z, rotations[c], length);
    });
    this.Z.push(z);
    this.#ends.push(length);
    this.#units?.push(length - 1);
  }

  /** The last row takes the place of the one removed. The columns must stay independent. */
  removeRow(row: number): Rotation[] {
    const { Y, Z, rows } = this;
    const gathering = this.#gatherIntoLast(Float64Array.from(Z, (z) => z[row]));
    this.#units = this.#units?.slice(0, -1).map((own) => (own === rows - 1 ? row : own));
    // Once z has gathered Y's entries of this row too, it is the row's unit vector, and no other column needs the row.
    const z = Z.pop() as Float64Array;
    this.#ends.pop();
    const rotations = new Array<Rotation>(Y.length);
    for (let i = Y.length - 1; i >= 0; i--) {
      rotations[i] = givens(z[row], Y[i][row]);
      rotate(z, Y[i], rotations[i], rows);
    }
    this.#triangle.rows.forEach((column, c) => {
      let leaving = 0;
      for (let i = c; i >= 0; i--) {
        const { cos, sin } = rotations[i];
        const staying = column[i];
        column[i] = cos * staying - sin * leaving;
        leaving = cos * leaving + sin * staying;
      }
    });
    for (const vector of [...Y, ...Z]) {
      vector[row] = vector[rows - 1];
      vector[rows - 1] = 0;
    }
    for (const [k, end] of this.#ends.entries()) this.#ends[k] = Math.min(end, rows - 1);
    return gathering;
  }

  /** The column must be independent of the others. */
  appendColumn(column: Float64Array): Rotation[] {
    this.#units = undefined;
    const gathering = this.#gatherIntoLast(this.toNullSpace(column));
    const y = this.Z.pop() as Float64Array;
    this.#ends.pop();
    this.#triangle.append(coordinates(this.Y, column), leadingDot(y, column, column.length));
    this.Y.push(y);
    return gathering;
  }

  /** The later columns move up. */
  removeColumn(column: number): void {
    const { Y, rows } = this;
    this.#triangle.rows.splice(column, 1);
    this.#triangle.retriangulate(column).forEach((rotation, k) => {
      rotate(Y[column + k], Y[column + k + 1], rotation, rows);
    });
    this.Z.push(Y.pop() as Float64Array);
    this.#ends.push(rows);
  }

  /** Zᵀv */
  toNullSpace(v: Float64Array): Float64Array {
    if (this.#units) return new Float64Array(this.#units.map((row, k) => this.Z[k][row] * v[row]));
    return coordinates(this.Z, v, this.#ends);
  }

  /** Zu */
  fromNullSpace(u: Float64Array): Float64Array {
    const v = new Float64Array(this.rows);
    if (this.#units) for (const [k, row] of this.#units.entries()) v[row] = this.Z[k][row] * u[k];
    else addCombination(v, u, this.Z, this.#ends);
    return v;
  }

  /** The u that brings Mu nearest to v. */
  leastSquares(v: Float64Array): Float64Array {
    return this.#triangle.solveTransposed(coordinates(this.Y, v));
  }

  /** The shortest v with Mᵀv = b. */
  leastNorm(b: Float64Array): Float64Array {
    const v = new Float64Array(this.rows);
    addCombination(v, this.#triangle.solve(b.slice()), this.Y);
    return v;
  }

  /** Rotates Z so that a vector with the coordinates `w` in it becomes orthogonal to all but its last column. */
  #gatherIntoLast(w: Float64Array): Rotation[] {
    const ends = this.#ends;
    const rotations: Rotation[] = [];
    for (let k = 0; k + 1 < w.length; k++) {
      const rotation = givens(w[k + 1], -w[k]);
      w[k + 1] = rotation.cos * w[k + 1] - rotation.sin * w[k];
      const end = Math.max(ends[k], ends[k + 1]);
      if (rotation.sin !== 0) ends[k] = ends[k + 1] = end;
      if (!this.#units) rotate(this.Z[k], this.Z[k + 1], rotation, end);
      else if (rotation.sin !== 0) this.#swapUnits(this.#units, k, rotation.sin);
      rotations.push(rotation);
    }
    return rotations;
  }

  /** The quarter turn of columns k and k + 1. */
  #swapUnits(units: number[], k: number, sin: number): void {
    const { Z } = this;
    [Z[k], Z[k + 1], units[k], units[k + 1]] = [Z[k + 1], Z[k], units[k + 1], units[k]];
    Z[k][units[k]] *= sin;
    Z[k + 1][units[k + 1]] *= -sin;
  }
}

function coordinates(basis: readonly Float64Array[], v: Float64Array, ends?: readonly number[]): Float64Array {
  const result = new Float64Array(basis.length);
  for (let k = 0; k < result.length; k++) result[k] = leadingDot(basis[k], v, ends ? ends[k] : v.length);
  return result;
}
