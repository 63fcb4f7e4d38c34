// A table as one encoding shows it. The search encodes its rows once, and each candidate only weighs the columns.

import type { Rows } from "@svm/features";
import type { EncodingChoices, TableLearner } from "@svm/features/internal";
import { widthOf } from "@svm/features/internal";
import type { CsrMatrix } from "@svm/linalg";
import { Random, range, sum } from "@svm/linalg";

/** A kernel's distance is Σ|d| for "laplacian", √Σd² for "exponential", and Σd² for "rbf". */
export type Norm = 1 | 2;

const PAIRS = 300;

export class View {
  readonly X: CsrMatrix;
  /** The first feature of each column in use, then of each contrast, and then the width. */
  readonly starts: readonly number[];
  readonly columns: readonly { readonly name: string; readonly type: string }[];
  readonly #contrasts: NonNullable<EncodingChoices["contrasts"]>;
  readonly #encoding: EncodingChoices;
  /** By norm p, for some pairs of rows: each column's Σ|d|ᵖ. */
  readonly #gaps: Readonly<Record<Norm, Float64Array[]>>;

  constructor(learner: TableLearner, encoding: EncodingChoices, rows: Rows) {
    const step = learner.encoding(encoding);
    const used = step.table.filter((column) => column.type !== "ignore");
    const starts = [0];
    for (const width of [...used.map(widthOf), ...step.contrasts.map(() => 1)])
      starts.push(starts[starts.length - 1] + width);
    this.X = step.transform(rows);
    this.starts = starts;
    this.columns = used;
    this.#contrasts = step.contrasts;
    this.#encoding = encoding;
    this.#gaps = gapsOf(this.X, starts);
  }

  get hasContrasts(): boolean {
    return this.#contrasts.length > 0;
  }

  /** 1 for every column, and the given weight for every contrast. */
  equalWeights(ofContrasts: number = 0): number[] {
    return [...this.columns.map(() => 1), ...this.#contrasts.map(() => ofContrasts)];
  }

  /** The weights scaled so that two rows lie 1 apart on average. Then γ means the same for any table and any weights. */
  normalised(weights: readonly number[], norm: Norm): number[] {
    const distances = this.#gaps[norm].map((gaps) => sum(gaps.map((gap, j) => gap * weights[j] ** norm)) ** (1 / norm));
    const mean = sum(distances) / distances.length || 1;
    return weights.map((weight) => weight / mean);
  }

  /** The encoder's options that give these rows with these weights. */
  encodingWith(weights: readonly number[]): EncodingChoices {
    const { columns } = this;
    const contrasts = this.#contrasts
      .map((contrast, k) => ({ columns: contrast.columns, weight: weights[columns.length + k] }))
      .filter(({ weight }) => weight > 0);
    const isWeighted = columns.some((_, j) => weights[j] !== 1);
    return {
      ...this.#encoding,
      weights: isWeighted ? Object.fromEntries(columns.map(({ name }, j) => [name, weights[j]])) : undefined,
      contrasts: contrasts.length > 0 ? contrasts : undefined,
    };
  }
}

function gapsOf(X: CsrMatrix, starts: readonly number[]): Record<Norm, Float64Array[]> {
  const { indptr, indices, values } = X;
  const count = starts.length - 1;
  const owners = new Int32Array(X.cols);
  for (let column = 0; column < count; column++) owners.fill(column, starts[column], starts[column + 1]);
  const rows = new Random(0).shuffle(range(X.rows)).subarray(0, PAIRS + 1);
  const gaps: Record<Norm, Float64Array[]> = { 1: [], 2: [] };
  const difference = new Float64Array(X.cols);
  for (let pair = 1; pair < rows.length; pair++) {
    const both = [rows[pair - 1], rows[pair]];
    for (const [side, row] of both.entries())
      for (let at = indptr[row]; at < indptr[row + 1]; at++) difference[indices[at]] += side ? -values[at] : values[at];
    const sums = new Float64Array(count);
    const squares = new Float64Array(count);
    for (const row of both) {
      for (const feature of indices.subarray(indptr[row], indptr[row + 1])) {
        sums[owners[feature]] += Math.abs(difference[feature]);
        squares[owners[feature]] += difference[feature] ** 2;
        difference[feature] = 0;
      }
    }
    gaps[1].push(sums);
    gaps[2].push(squares);
  }
  return gaps;
}
