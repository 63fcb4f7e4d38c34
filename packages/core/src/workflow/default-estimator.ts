// Which estimator `trainModel` fits unless it is told.

import { inferTask, type TableColumn, type TableEncoder } from "@svm/features";
import { isProse, isVector, isWordList } from "@svm/features/internal";
import type { EstimatorName } from "../estimators/build.js";
import type { Table, TrainOptions } from "./options.js";
import type { Subset } from "./subset.js";

const KERNEL_OPTIONS = ["kernel", "gamma", "degree", "coef0", "solver", "precision", "memoryMb"];
const LINEAR_OPTIONS = ["penalty", "loss", "fitIntercept", "penalizeIntercept"];

/** Whether some column that is learned from looks like text or vectors. It is far quicker than fitting the encoder. */
export function hasWideColumn(rows: Table["rows"], columns: readonly string[], types: TrainOptions["types"]): boolean {
  if (Object.values(types ?? {}).some((type) => type === "text" || type === "vector")) return true;
  return columns.some((name) => {
    const first = rows.find((row) => (row[name] ?? "") !== "")?.[name];
    if (typeof first !== "string") return isVector(first) || isWordList(first);
    const cells = rows.map((row) => row[name]).filter((cell) => (cell ?? "") !== "");
    return isVector(first) || isProse(name, cells);
  });
}

/** LIBSVM text often numbers hundreds of classes, so outside a table only fractions mean a regression. */
export function isRegression(y: Subset["y"], encoder: TableEncoder | undefined, options: TrainOptions): boolean {
  const isTable = encoder !== undefined || options.scaleTarget !== undefined;
  return inferTask(y) === "regression" && (isTable || !y.every(Number.isInteger));
}

/** With thousands of terms the classes are nearly always linearly separable, so a kernel only costs time. */
export function defaultEstimator(
  isQuantity: boolean,
  { options = {}, search }: TrainOptions,
  columns: () => readonly TableColumn[],
): EstimatorName {
  const has = (name: string): boolean => options[name] !== undefined || search?.grid?.[name] !== undefined;
  const needsKernel = KERNEL_OPTIONS.some(has) || options.C === Infinity;
  const isLinear = !needsKernel && (LINEAR_OPTIONS.some(has) || isMostlyText(columns()));
  return `${isLinear ? "Linear" : ""}${isQuantity ? "SVR" : "SVC"}`;
}

function isMostlyText(columns: readonly TableColumn[]): boolean {
  let lead = 0;
  for (const column of columns) {
    if (column.type === "text") lead += column.features;
    else if (column.type === "vector") lead -= column.fill.length;
    else if (column.type === "category") lead -= column.categories.length;
    else if (column.type !== "ignore") lead--;
  }
  return lead > 0;
}
