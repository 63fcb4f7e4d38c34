// What passes between "Your data" and the worker that holds the file.

import type { EstimatorName, Evaluation, Importance, Label, MultiLabelScores, Rows } from "@svm/core";

/** A few rows of a table, as text. */
export interface Excerpt {
  readonly columns: readonly string[];
  readonly cells: readonly (readonly string[])[];
}

export interface FileSummary {
  readonly rows: number;
  readonly features: number;
  /** Of a table. The target is "" until one is chosen, if the table has no default. */
  readonly table?: { readonly columns: string[]; readonly target: string; readonly format: string };
  readonly preview: Excerpt;
  readonly warnings: string[];
}

/** The held-out rows that are called positive, if that takes a score of at least `threshold`. */
export interface OperatingPoint {
  readonly threshold: number;
  readonly truePositives: number;
  readonly falsePositives: number;
}

export interface Curve {
  readonly positive: Label;
  /** By rising recall. The last calls every row positive. */
  readonly points: readonly OperatingPoint[];
  /** The place among them of the model as it was trained. */
  readonly trained: number;
}

export interface TrainingResult {
  readonly estimator: EstimatorName;
  readonly options: Readonly<Record<string, unknown>>;
  /** Absent for a one-class model that has no labels to be scored against. */
  readonly scores?: Evaluation["scores"] | MultiLabelScores;
  /** Of a regression, for each held-out row. */
  readonly residuals?: [predicted: number, residual: number][];
  /** Of two classes. */
  readonly curve?: Curve;
  /** Of a one-class model: how many of the file's rows are outliers, and the worst of them. */
  readonly outliers?: Excerpt & { readonly count: number; readonly rows: number };
  /** The columns that the model takes. */
  readonly columnCount: number;
  readonly textColumns: readonly string[];
  /** Of a model whose file holds training rows. */
  readonly downloadNote?: string;
  readonly isOnGpu: boolean;
  readonly seconds: number;
  readonly warnings: string[];
}

/** What another worker needs to measure importances. */
export interface HeldOut {
  readonly model: Uint8Array;
  readonly X: Rows;
  readonly y: readonly Label[];
  readonly positive: Label | undefined;
}

export interface Importances {
  readonly metric: string;
  readonly columns: readonly Importance[];
}

export interface TextPrediction {
  readonly prediction: Label;
  /** The words that matter most. `effect` is how much the prediction's score falls without the word. */
  readonly words: readonly { readonly word: string; readonly effect: number }[];
}

export interface FilePredictions {
  readonly rows: number;
  /** The file's columns, and the one that was copied, or "". */
  readonly columns: readonly string[];
  readonly id: string;
  readonly preview: Excerpt;
  /** What the rows with the highest scores are, if there are scores. */
  readonly highest?: string;
  readonly csv: Blob;
  readonly warnings: string[];
}
