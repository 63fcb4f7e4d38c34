// Which estimator `trainModel` fits unless it is told.

import { inferTask, type TableColumn, type TableEncoder } from "@svm/features";
import type { EstimatorName } from "../estimators/build.js";
import type { TrainOptions } from "./options.js";
import type { Subset } from "./subset.js";

const KERNEL_OPTIONS = ["kernel", "gamma", "degree", "coef0", "solver", "precision", "memoryMb"];
const REGRESSION_OPTIONS = ["epsilon", "intervals"];
const LINEAR_OPTIONS = ["penalty", "loss", "fitIntercept", "penalizeIntercept"];

/**
 * LIBSVM text often numbers hundreds of classes. So outside a table, whole numbers are a quantity only if they are scattered.
 * An option that only a regression takes settles the matter.
 */
export function isRegression(y: Subset["y"], encoder: TableEncoder | undefined, options: TrainOptions): boolean {
  if (hasAny(REGRESSION_OPTIONS, options) && y.every((label) => typeof label === "number" || label === null))
    return true;
  const isTable = encoder !== undefined || options.scaleTarget !== undefined;
  return inferTask(y) === "regression" && (isTable || !y.every(Number.isInteger) || areScattered(y));
}

/** Whether there are wide gaps between the values, and either many occur just once or all are round, as prices are. */
function areScattered(y: Subset["y"]): boolean {
  const counts = new Map<unknown, number>();
  for (const label of y) counts.set(label, (counts.get(label) ?? 0) + 1);
  const singles = [...counts.values()].filter((count) => count === 1).length;
  const values = Float64Array.from(counts.keys(), Number).sort();
  const areRound = values.length > 30 && values.every((value) => value % 5 === 0);
  // The numbers of classes run on without gaps.
  const hasGaps = values[values.length - 1] - values[0] > 2 * counts.size;
  return hasGaps && (areRound || (singles > 30 && 4 * singles > counts.size));
}

/** With thousands of terms the classes are nearly always linearly separable, so a kernel only costs time. */
export function defaultEstimator(
  isQuantity: boolean,
  given: TrainOptions,
  columns: () => readonly TableColumn[],
): EstimatorName {
  const needsKernel = hasAny(KERNEL_OPTIONS, given) || given.options?.C === Infinity;
  const isLinear = !needsKernel && (hasLinearOption(given) || isMostlyText(columns()));
  return `${isLinear ? "Linear" : ""}${isQuantity ? "SVR" : "SVC"}`;
}

/**
 * For a `LinearSVC` that was not asked for. Against all the others a class has few rows, which the plain hinge gives up on
 * sooner than its square does. docs/linear.md has the figures.
 */
export function defaultLoss(
  given: TrainOptions,
  hasSets: boolean,
  y: Subset["y"],
): { loss: "squaredHinge" } | undefined {
  if (given.estimator !== undefined || hasLinearOption(given)) return undefined;
  return hasSets || new Set(y.filter((label) => label !== null)).size > 2 ? { loss: "squaredHinge" } : undefined;
}

export function hasLinearOption(given: TrainOptions): boolean {
  return hasAny(LINEAR_OPTIONS, given);
}

function hasAny(names: readonly string[], { options, search }: TrainOptions): boolean {
  return names.some((name) => (options?.[name] ?? search?.grid?.[name]) !== undefined);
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
