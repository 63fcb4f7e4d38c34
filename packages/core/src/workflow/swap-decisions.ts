// Swaps that give each machine's decision less its intercept. They redo one column's share of it, so the other columns cost nothing.

import { DenseMatrix, range, zeros } from "@svm/linalg";
import type { Machine } from "@svm/model";
import type { Span, Swap } from "../selection/swap-features.js";

interface ProductModel {
  readonly kernel: { readonly type: string; readonly gamma: number };
  readonly vectors: DenseMatrix;
  readonly machines: readonly Machine[];
}

/** w·x is a sum with a term for each feature. `weights` has a w for each machine. */
export function termSwapper(X: DenseMatrix, weights: readonly ReadonlyMap<number, number>[]): Swap {
  const all = range(X.rows);
  const count = weights.length;

  function termsOf({ start, end }: Span): Float64Array {
    const sums = new Float64Array(X.rows * count);
    for (let feature = start; feature < end; feature++) {
      for (const [machine, w] of weights.entries()) {
        const weight = w.get(feature) ?? 0;
        for (const row of all) sums[row * count + machine] += weight * X.data[row * X.cols + feature];
      }
    }
    return sums;
  }

  const totals = termsOf({ start: 0, end: X.cols });
  return (span) => {
    const terms = termsOf(span);
    return (donors) => {
      const sums = totals.map(
        (total, at) => total + (terms[donors[Math.floor(at / count)] * count + (at % count)] - terms[at]),
      );
      return { changed: all, rows: new DenseMatrix(X.rows, count, sums) };
    };
  };
}

/** The RBF and Laplacian kernels are products with a factor for each feature. */
export function factorSwapper(X: DenseMatrix, { kernel, vectors, machines }: ProductModel): Swap {
  const all = range(X.rows);
  const count = vectors.rows;
  const isSquared = kernel.type === "rbf";

  /** For each row and vector, the logarithm of the factors in `span`. */
  function logsOf({ start, end }: Span): Float64Array {
    const logs = new Float64Array(X.rows * count);
    for (let feature = start; feature < end; feature++) {
      const entries = new Float64Array(count).map((_, k) => vectors.data[k * vectors.cols + feature]);
      for (let row = 0, at = 0; row < X.rows; row++) {
        const value = X.data[row * X.cols + feature];
        for (let k = 0; k < count; k++) {
          const gap = Math.abs(value - entries[k]);
          logs[at++] -= kernel.gamma * (isSquared ? gap * gap : gap);
        }
      }
    }
    return logs;
  }

  const totals = logsOf({ start: 0, end: X.cols });
  const others = new Float64Array(totals.length);
  return (span) => {
    const factors = logsOf(span);
    for (let at = 0; at < factors.length; at++) {
      others[at] = Math.exp(totals[at] - factors[at]);
      factors[at] = Math.exp(factors[at]);
    }
    return (donors) => {
      const sums = zeros(X.rows, machines.length);
      for (let row = 0, at = 0; row < X.rows; row++) {
        const own = row * count;
        const given = donors[row] * count;
        for (const { support, coef } of machines) {
          let sum = 0;
          for (let k = 0; k < coef.length; k++) sum += coef[k] * others[own + support[k]] * factors[given + support[k]];
          sums.data[at++] = sum;
        }
      }
      return { changed: all, rows: sums };
    };
  };
}
