// Outlier detection, as `trainModel` does it.

import type { Matrix } from "@svm/linalg";
import { CsrMatrix, describe, forEachRow, Random, remedy, SvmError } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { compareLabels } from "@svm/metrics/internal";
import type { Model } from "@svm/model";
import type { Fold } from "../folds/listed.js";
import { rowsOfFold, testRowsOf } from "../folds/listed.js";
import type { Splitting } from "../folds/splitter.js";
import { Splitter } from "../folds/splitter.js";
import type { GridPoint } from "../selection/grid.js";
import { findPositive, matchClass } from "./target.js";

/** The share of the training rows that a one-class model may call outliers. The estimator's own ½ would flag every other row. */
export const DEFAULT_OUTLIER_SHARE = 0.05;

/** On normal rows of 3 to 60 columns, a kernel wider than γ / 8 flagged hardly fewer new rows. */
const MOST_HALVINGS = 3;
/** With more rows than this, the default γ flagged under 9% of new rows in up to 60 columns. */
const MOST_ROWS_TO_WIDEN = 2000;

/**
 * About the most of new rows, like those it was fitted on, that a one-class model flags. Only a support vector can be
 * flagged by a fit that leaves it out.
 */
export function supportShare({ state }: Model, rows: number): number {
  return state.form === "kernel" ? state.supportVectors.rows / rows : DEFAULT_OUTLIER_SHARE;
}

/**
 * With few rows the default kernel wraps each of them, and flags far more than ν of new rows. So γ is halved until
 * at most 1.5 ν of the rows are support vectors.
 */
export async function widenedKernel(rows: number, fit: (options: GridPoint) => Promise<Model>): Promise<GridPoint> {
  let options: GridPoint = {};
  for (let halvings = 0; halvings < MOST_HALVINGS && rows <= MOST_ROWS_TO_WIDEN; halvings++) {
    const model = await fit(options);
    if (!("gamma" in model.kernel) || supportShare(model, rows) <= 1.5 * DEFAULT_OUTLIER_SHARE) break;
    options = { gamma: model.kernel.gamma / 2 };
  }
  return options;
}

/** The label of an outlier, which is `positive`, and then that of an inlier. Unless it is given, they are −1 and 1. */
export function outlierLabels(y: readonly (Label | null)[], positive: Label | undefined): [Label, Label] {
  const labels = [...new Set(y)].filter((label) => label !== null).sort(compareLabels);
  const areSigns = labels.every((label) => label === 1 || label === -1);
  if (positive === undefined && areSigns) return [-1, 1];
  if (positive === undefined || labels.length > 2) {
    const found = `${labels.slice(0, 5).map(describe).join(", ")}${labels.length > 5 ? ", …" : ""}`;
    const expected = "A one-class model is scored against two labels, such as 1 for an inlier and -1 for an outlier";
    throw new SvmError("INVALID_DATA", `${expected}, got ${found}.`, [remedy("Name the outliers' label", "positive")]);
  }
  // Rows to score may all be of one kind.
  const named =
    typeof labels[0] === "number" && Number.isFinite(Number(positive))
      ? Number(positive)
      : matchClass(positive, labels);
  const both = areSigns ? [-1, 1] : labels;
  const outlier = both.length === 2 ? findPositive(positive, both) : named;
  const inlier = both.find((label) => label !== outlier);
  return [
    outlier,
    inlier ??
      (typeof outlier === "string" ? `not ${outlier}` : typeof outlier === "number" ? Number(outlier === 0) : !outlier),
  ];
}

/**
 * With no labels, a search needs something to call an outlier. These are the real rows, with the label 1, and as many
 * mixtures, with −1, each of which takes a random half of its columns from one row and the rest from another. A good
 * region holds the first and not the second (Tax and Duin, 2001). Only real rows are trained on.
 */
export function withMixtures(X: Matrix, splitting: Splitting): { X: Matrix; y: number[]; folds: Fold[] } {
  const random = new Random(splitting.seed);
  const rows: [column: number, value: number][][] = [];
  forEachRow(X, (_row, columns, values) => {
    rows.push(Array.from(values, (value, k) => [columns[k], value]));
  });
  const mixtures = rows.map((own) => {
    const sides = new Map<number, number>();
    const sideOf = (column: number): number | undefined =>
      sides.get(column) ?? sides.set(column, random.integer(2)).get(column);
    return [own, rows[random.integer(X.rows)]].flatMap((entries, side) =>
      entries.filter(([column]) => sideOf(column) === side),
    );
  });
  const all = [...rows, ...mixtures];
  const indptr = [0];
  for (const { length } of all) indptr.push(indptr[indptr.length - 1] + length);
  const entries = all.flat();
  const dealt = new Splitter(splitting, undefined, new Float64Array(X.rows).fill(1)).folds();
  return {
    X: new CsrMatrix(
      all.length,
      X.cols,
      indptr,
      entries.map(([column]) => column),
      entries.map(([, value]) => value),
    ),
    y: all.map((_, row) => (row < X.rows ? 1 : -1)),
    folds: testRowsOf(dealt).map((test, fold) => ({
      train: rowsOfFold(dealt, fold).train,
      test: [...test, ...test.map((row) => X.rows + row)],
    })),
  };
}

/** The share of the mixtures that is flagged, less five times any share of real rows that is flagged beyond `nu`. */
export function mixtureScore(nu: number): (actual: Label[], predicted: Label[]) => number {
  return (actual, predicted) => {
    const flagged = (label: number): number =>
      actual.filter((own, row) => own === label && predicted[row] === -1).length / (actual.length / 2);
    return flagged(-1) - 5 * Math.max(flagged(1) - nu, 0);
  };
}
