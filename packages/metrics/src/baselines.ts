// The score of the best constant answer, which is what a model has to beat. Each metric has its own best constant.

import { sum } from "@svm/linalg";
import type { Label } from "./labels.js";

/** By the name of the score. */
export type ClassBaselines = Readonly<
  Record<"accuracy" | "balancedAccuracy" | "macroF1" | "rocAuc" | "averagePrecision" | "brierScore" | "logLoss", number>
>;

/** By the name of the score. */
export type RegressionBaselines = Readonly<Record<"rmse" | "mse" | "mae" | "r2", number>>;

/** The best constant label is the commonest, and the best constant probabilities are the classes' shares. */
export function classBaselines(
  actual: readonly Label[],
  positive: Label | undefined,
  classCount: number,
): ClassBaselines {
  const counts = new Map<Label, number>();
  for (const label of actual) counts.set(label, (counts.get(label) ?? 0) + 1);
  const shares = [...counts.values()].map((count) => count / actual.length);
  const largest = shares.reduce((most, share) => Math.max(most, share));
  return {
    accuracy: largest,
    balancedAccuracy: 1 / shares.length,
    macroF1: (2 * largest) / (1 + largest) / shares.length,
    rocAuc: 0.5,
    averagePrecision: actual.filter((label) => label === positive).length / actual.length,
    brierScore: sum(shares.map((share) => share * (1 - share))) / (classCount === 2 ? 2 : 1),
    logLoss: sum(shares.map((share) => share * Math.log(1 / share))),
  };
}

/** The best constant is the mean for a squared error, and the median for an absolute one. */
export function regressionBaselines(actual: readonly number[]): RegressionBaselines {
  const sorted = Float64Array.from(actual).sort();
  const isConstant = sorted[0] === sorted[sorted.length - 1];
  const mean = isConstant ? sorted[0] : sum(sorted) / sorted.length;
  const median = sorted[sorted.length >> 1];
  const mse = sum(sorted.map((value) => (value - mean) ** 2)) / sorted.length;
  const mae = sum(sorted.map((value) => Math.abs(value - median))) / sorted.length;
  return { rmse: Math.sqrt(mse), mse, mae, r2: isConstant ? 1 : 0 };
}
