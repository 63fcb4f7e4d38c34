// What passes between "Your data" and the worker that holds the file.

import type { EstimatorName, Evaluation, Importance, Label, MultiLabelScores, Rows, WeightShare } from "@svm/core";

/** A few rows of a table, as text. */
export interface Excerpt {
  readonly columns: readonly string[];
  readonly cells: readonly (readonly string[])[];
}

export interface TableSummary {
  readonly columns: readonly string[];
  /** One, or a column for each label. None until it is chosen, if the table has no default. */
  readonly targets: readonly string[];
  /** The columns of 0 and 1, or of yes and no. */
  readonly labelColumns: readonly string[];
  readonly format: string;
}

export interface FileSummary {
  readonly rows: number;
  readonly features: number;
  readonly table?: TableSummary;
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

export interface SearchSummary {
  readonly tried: number;
  readonly rows: number;
  readonly metric: string;
  /** Where the kernel was learned. None if equal weights did as well. */
  readonly weights?: readonly WeightShare[];
}

export interface TrainingResult {
  readonly estimator: EstimatorName;
  readonly options: Readonly<Record<string, unknown>>;
  /** Absent for a one-class model that has no labels to be scored against. */
  readonly scores?: Evaluation["scores"] | MultiLabelScores;
  /** Which rows were held out, and why those. */
  readonly split: readonly string[];
  /** What else was chosen from the data. */
  readonly notes: readonly string[];
  /** Whether a budget left time to fit only some of the rows. */
  readonly isSample: boolean;
  readonly search?: SearchSummary;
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

/** Why one row got its prediction. */
export interface Explanation {
  readonly prediction: string;
  /** What the parts add to, such as "the score for “spam”". */
  readonly subject: string;
  /** The largest contributions of its columns and words. */
  readonly parts: readonly { readonly name: string; readonly value: number }[];
  /** How many smaller ones are left out. */
  readonly others: number;
}

export interface TextPrediction extends Explanation {
  readonly flags: readonly string[];
}

export interface PredictedRow {
  /** Its place in the file, from 0. */
  readonly row: number;
  readonly cells: readonly string[];
  readonly flags: readonly string[];
}

/** The first rows of one kind, and how many there are in all. */
export interface RowList {
  readonly count: number;
  readonly rows: readonly PredictedRow[];
}

export interface FilePredictions {
  /** The file's columns, and the one that was copied, or "". */
  readonly columns: readonly string[];
  readonly id: string;
  readonly header: readonly string[];
  readonly lists: { readonly all: RowList; readonly flagged: RowList; readonly unsure: RowList };
  /** What the rows with the highest scores are, if there are scores. */
  readonly highest?: string;
  readonly csv: Blob;
  readonly warnings: string[];
}
