import { gather, range } from "../arrays.js";
import { leadingDot } from "../rotations.js";
import { Triangle } from "../triangle.js";
import { type Reflection, reflect, reflectionOf } from "./householder.js";
import { largestFrom, swap } from "./pivots.js";

/**
 * M = QR by reflections, with the rows and columns of M reordered. Each step takes the column that is furthest from the
 * span of the earlier ones, which reveals the rank, and that column's largest row, which keeps small rows accurate.
 * Q is never formed, so a tall M needs no more memory than itself.
 */
export class PivotedQR {
  /** The columns of M in the order taken. The first `rank` are independent, and the others are combinations of them. */
  readonly columnOrder: Int32Array;
  readonly #rowOrder: Int32Array;
  readonly #columns: Float64Array[];
  readonly #reflections: Reflection[] = [];
  /** Rᵀ, for the independent columns. */
  readonly #triangle = new Triangle();

  /**
   * The columns are overwritten, and their entries must be of moderate size. A column counts as dependent once all that
   * is left of it is shorter than `tolerance` times the longest column.
   */
  constructor(columns: Float64Array[], rows: number, tolerance: number) {
    this.#columns = columns;
    this.columnOrder = range(columns.length);
    this.#rowOrder = range(rows);
    for (let k = 0; k < Math.min(rows, columns.length); k++) {
      const length = this.#takeLongestColumn(k);
      if (length < (k === 0 ? Number.MIN_VALUE : tolerance * Math.abs(this.#reflections[0].image))) break;
      this.#takeLargestRow(k);
      const reflection = reflectionOf(columns[k].subarray(k));
      for (let j = k + 1; j < columns.length; j++) reflect(reflection, columns[j]);
      this.#reflections.push(reflection);
      this.#triangle.append(columns[k].subarray(0, k), reflection.image);
    }
  }

  get rank(): number {
    return this.#reflections.length;
  }

  /** The weights of the independent columns, in their order, whose sum is nearest to b. */
  leastSquares(b: Float64Array): Float64Array {
    const rotated = gather(b, this.#rowOrder);
    for (const reflection of this.#reflections) reflect(reflection, rotated);
    return this.#triangle.solveTransposed(rotated.slice(0, this.rank));
  }

  /** The same for the dependent column at this place in `columnOrder`. */
  combinationOf(place: number): Float64Array {
    return this.#triangle.solveTransposed(this.#columns[place].slice(0, this.rank));
  }

  /** The shortest x with Mᵀx = b. Every column must be independent. */
  leastNorm(b: Float64Array): Float64Array {
    const rotated = new Float64Array(this.#rowOrder.length);
    rotated.set(this.#triangle.solve(gather(b, this.columnOrder)));
    for (const reflection of this.#reflections.toReversed()) reflect(reflection, rotated);
    const x = new Float64Array(rotated.length);
    for (const [place, row] of this.#rowOrder.entries()) x[row] = rotated[place];
    return x;
  }

  /** Moves the column that is longest from row k down to place k, and returns that length. */
  #takeLongestColumn(k: number): number {
    let best = k;
    let most = 0;
    for (let j = k; j < this.#columns.length; j++) {
      const rest = this.#columns[j].subarray(k);
      const squares = leadingDot(rest, rest, rest.length);
      if (squares <= most) continue;
      best = j;
      most = squares;
    }
    swap(this.#columns, k, best);
    swap(this.columnOrder, k, best);
    return Math.sqrt(most);
  }

  /** The earlier columns hold the reflections, so these change as if M had had its rows in this order from the start. */
  #takeLargestRow(k: number): void {
    const best = largestFrom(this.#columns[k], k);
    for (const column of this.#columns) swap(column, k, best);
    swap(this.#rowOrder, k, best);
  }
}
