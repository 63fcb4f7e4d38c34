// The new vectors while they move. They are held by column, so that a sparse row reads only the columns that it has:
//
//     starts    for each column, where its entries begin
//     owners    for each entry, its vector
//     values    for each entry, its value

import type { PairFunction, TransformedRows } from "@svm/kernels/internal";

type Measure = PairFunction["measure"];

/** A row's columns, rising, and its values in them. */
export interface Vector {
  readonly columns: Int32Array;
  readonly values: Float64Array;
}

export class Centres {
  readonly count: number;
  readonly starts: Int32Array;
  readonly owners: Int32Array;
  readonly values: Float64Array;
  readonly #squares: Float64Array;
  readonly #sizes: Float64Array;

  constructor(vectors: readonly Vector[], cols: number) {
    this.count = vectors.length;
    const starts = new Int32Array(cols + 1);
    for (const { columns } of vectors) for (const column of columns) starts[column + 1]++;
    for (let column = 0; column < cols; column++) starts[column + 1] += starts[column];
    this.starts = starts;
    this.owners = new Int32Array(starts[cols]);
    this.values = new Float64Array(starts[cols]);
    const next = starts.slice();
    for (const [owner, { columns, values }] of vectors.entries()) {
      for (let k = 0; k < columns.length; k++) {
        this.owners[next[columns[k]]] = owner;
        this.values[next[columns[k]]++] = values[k];
      }
    }
    this.#squares = new Float64Array(this.count);
    this.#sizes = new Float64Array(this.count);
    this.updateNorms();
  }

  /** Call it after changing `values`. */
  updateNorms(): void {
    const { owners, values } = this;
    const squares = this.#squares.fill(0);
    const sizes = this.#sizes.fill(0);
    for (let at = 0; at < values.length; at++) {
      squares[owners[at]] += values[at] * values[at];
      sizes[owners[at]] += Math.abs(values[at]);
    }
  }

  /** out[j] = the measure between the row and vector j. */
  measure(measure: Measure, rows: TransformedRows, row: number, out: Float64Array): void {
    const { starts, owners, values, count } = this;
    const isManhattan = measure === "manhattan";
    let norm = 0;
    out.fill(0);
    for (let k = rows.indptr[row]; k < rows.indptr[row + 1]; k++) {
      const x = rows.values[k];
      const start = starts[rows.indices[k]];
      const end = starts[rows.indices[k] + 1];
      norm += isManhattan ? Math.abs(x) : x * x;
      if (isManhattan)
        for (let at = start; at < end; at++)
          out[owners[at]] += Math.abs(x - values[at]) - Math.abs(x) - Math.abs(values[at]);
      else if (end - start === count) for (let j = 0; j < count; j++) out[j] += x * values[start + j];
      else for (let at = start; at < end; at++) out[owners[at]] += x * values[at];
    }
    if (measure === "dot") return;
    const [norms, factor] = isManhattan ? [this.#sizes, 1] : [this.#squares, -2];
    for (let j = 0; j < count; j++) out[j] = Math.max(norm + norms[j] + factor * out[j], 0);
  }

  /**
   * Adds the gradient of Σⱼ slopes[j] × measure j, but for the part that comes from the vectors' own norms. That part
   * is the same for every row, so `addNormGradient` adds it once, for the sum of the slopes.
   */
  addGradient(measure: Measure, rows: TransformedRows, row: number, slopes: Float64Array, out: Float64Array): void {
    const { starts, owners, values, count } = this;
    for (let k = rows.indptr[row]; k < rows.indptr[row + 1]; k++) {
      const x = measure === "squaredDistance" ? -2 * rows.values[k] : rows.values[k];
      const start = starts[rows.indices[k]];
      const end = starts[rows.indices[k] + 1];
      if (measure === "manhattan")
        for (let at = start; at < end; at++) out[at] += slopes[owners[at]] * (sign(values[at] - x) - sign(values[at]));
      else if (end - start === count) for (let j = 0; j < count; j++) out[start + j] += x * slopes[j];
      else for (let at = start; at < end; at++) out[at] += x * slopes[owners[at]];
    }
  }

  addNormGradient(measure: Measure, slopes: Float64Array, out: Float64Array): void {
    const { owners, values } = this;
    if (measure === "dot") return;
    for (let at = 0; at < values.length; at++)
      out[at] += slopes[owners[at]] * (measure === "manhattan" ? sign(values[at]) : 2 * values[at]);
  }

  toVectors(): Vector[] {
    const lists = Array.from({ length: this.count }, () => ({ columns: [] as number[], values: [] as number[] }));
    for (let column = 0; column + 1 < this.starts.length; column++) {
      for (let at = this.starts[column]; at < this.starts[column + 1]; at++) {
        lists[this.owners[at]].columns.push(column);
        lists[this.owners[at]].values.push(this.values[at]);
      }
    }
    return lists.map(({ columns, values }) => ({ columns: new Int32Array(columns), values: new Float64Array(values) }));
  }
}

/** With no branch, which would be mispredicted half the time. */
function sign(value: number): number {
  return +(value > 0) - +(value < 0);
}
