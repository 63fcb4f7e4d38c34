// What passes between "Your data" and the worker that holds the file.

import type { ClassScores, EstimatorName, RegressionScores, TrainingProgress } from "@svm/core";
import type { FileSettings, ModelSettings } from "./settings.js";

export interface FileSummary {
  readonly rows: number;
  readonly features: number;
  /** Of a table. The target is "" until one is chosen, if the table has no default. */
  readonly table?: { readonly columns: string[]; readonly target: string };
  readonly preview: { readonly columns: string[]; readonly cells: string[][] };
  readonly warnings: string[];
}

export interface TrainingResult {
  readonly estimator: EstimatorName;
  readonly options: Readonly<Record<string, unknown>>;
  readonly scores: ClassScores | RegressionScores;
  /** Of a regression, for each held-out row. */
  readonly residuals?: [predicted: number, residual: number][];
  readonly seconds: number;
  readonly warnings: string[];
  readonly json: string;
}

export type Request =
  | { readonly kind: "read"; readonly file: File; readonly settings: FileSettings }
  | { readonly kind: "train"; readonly settings: ModelSettings; readonly tunes: boolean }
  | { readonly kind: "cancel" };

export type Reply =
  | { readonly kind: "read"; readonly summary: FileSummary }
  | { readonly kind: "progress"; readonly progress: TrainingProgress }
  | { readonly kind: "trained"; readonly result: TrainingResult }
  | { readonly kind: "cancelled" }
  | { readonly kind: "failed" | "unreadable"; readonly message: string };
