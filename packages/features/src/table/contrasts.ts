// Where two columns rise and fall together, what matters is often the gap between them: two temperatures, or rooms and
// households. A kernel that adds up distances column by column hardly sees that gap, so it gets a feature of its own.

import { CsrMatrix, DenseMatrix, forEachRow, type Matrix, toMatrix } from "@svm/linalg";
import { columnStatistics } from "../column-statistics.js";
import type { Rows } from "../input.js";
import { joinColumns } from "../join-columns.js";
import { Step } from "../step.js";
import type { Contrast } from "../table-columns.js";

/** The two encoded features that a contrast adds up, and what each is multiplied by. */
export interface ContrastTerms {
  readonly features: readonly number[];
  readonly factors: readonly number[];
}

/** From the two columns' features: the factors that make their gap a standardised feature. */
export function learnContrast(first: Float64Array, second: Float64Array, weights: Float64Array): Contrast["factors"] {
  const deviationOf = (values: Float64Array): number =>
    columnStatistics(new DenseMatrix(values.length, 1, values), weights).deviation[0] ?? 0;
  const [a, b] = [first, second].map((values) => 1 / (deviationOf(values) || Infinity));
  const [ofGap, ofSum] = [-b, b].map((factor) => deviationOf(first.map((value, k) => a * value + factor * second[k])));
  const deviation = Math.min(ofGap, ofSum);
  // Between copies there is only rounding.
  if (deviation < 1e-6) return [0, 0];
  return [a / deviation, (ofGap <= ofSum ? -b : b) / deviation];
}

/** The last part of a table's encoding, which appends the contrasts to the columns' features. */
export class Contrasting extends Step {
  readonly warnings = [];
  readonly inputWidth: number;
  readonly outputWidth: number;
  readonly terms: readonly ContrastTerms[];

  constructor(width: number, terms: readonly ContrastTerms[]) {
    super();
    this.inputWidth = width;
    this.outputWidth = width + terms.length;
    this.terms = terms;
    Object.freeze(this);
  }

  transform(X: Rows): CsrMatrix {
    const matrix = toMatrix(X as Matrix);
    const { terms } = this;
    const gaps = new Float64Array(matrix.rows * terms.length);
    const uses = new Map<number, { contrast: number; factor: number }[]>();
    for (const [contrast, { features, factors }] of terms.entries())
      for (const [k, feature] of features.entries())
        uses.set(feature, [...(uses.get(feature) ?? []), { contrast, factor: factors[k] }]);
    forEachRow(matrix, (row, features, values) => {
      for (let k = 0; k < values.length; k++)
        for (const { contrast, factor } of uses.get(features[k]) ?? [])
          gaps[row * terms.length + contrast] += factor * values[k];
    });
    return joinColumns([matrix, new DenseMatrix(matrix.rows, terms.length, gaps)].map(toSparse));
  }

  toJSON(): Record<string, unknown> {
    return { type: "contrasts", width: this.inputWidth, terms: this.terms };
  }
}

function toSparse(X: Matrix): CsrMatrix {
  if (X instanceof CsrMatrix) return X;
  const indptr = new Int32Array(X.rows + 1).map((_, row) => row * X.cols);
  const indices = new Int32Array(X.data.length).map((_, at) => at % X.cols);
  return new CsrMatrix(X.rows, X.cols, indptr, indices, X.data);
}
