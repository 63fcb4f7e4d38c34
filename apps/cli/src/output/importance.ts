import { type Importance, importanceMetric, type Label, type Model, permutationImportance } from "@svm/core";
import { type Dataset, withLineNumbers } from "../input/dataset.js";
import { printTable } from "../terminal/print.js";
import { withProgressBar } from "../terminal/progress-bar.js";

export interface Importances {
  /** The name of the score that drops. */
  readonly metric: string;
  readonly columns: readonly Importance[];
}

const METRIC_NAMES = { averagePrecision: "average precision", accuracy: "accuracy", r2: "R²" };

/** By the file's own columns: their names, or their indices in LIBSVM text. */
export async function importancesOf(model: Model, data: Dataset, positive: Label | undefined): Promise<Importances> {
  const found = await withProgressBar(
    async (onProgress) =>
      withLineNumbers(data, () => permutationImportance(model, data.X, data.y, { positive, onProgress })),
    "columns",
  );
  return {
    metric: METRIC_NAMES[importanceMetric(model, data.y)],
    columns: found.map((entry) => ({ ...entry, column: columnName(data, entry.column) })),
  };
}

export function columnName({ featureColumns, zeroBased }: Dataset, column: string | number): string | number {
  return typeof column === "string" ? column : (featureColumns?.[column] ?? column + (zeroBased ? 0 : 1));
}

export function printImportances({ metric, columns }: Importances): void {
  printTable(`Importance: the drop in ${metric} when a column is shuffled`, [
    ["column", "drop", "±"],
    ...columns.map(({ column, drop, deviation }) => [String(column), drop.toFixed(4), deviation.toFixed(4)]),
  ]);
}
