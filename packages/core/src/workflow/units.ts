// Defaults that follow the data's units.

import { scaleWarnings, toTrainingMatrix, unitsOf } from "@svm/features/internal";
import { toSampleWeights } from "@svm/linalg";
import { toTargets } from "@svm/metrics/internal";
import type { Estimator } from "../estimators/estimator.js";
import type { Note } from "./notes.js";
import { NOTES } from "./notes.js";
import type { TrainOptions } from "./options.js";
import type { Subset } from "./subset.js";

/** A target is often 0 if this share of it is. */
const OFTEN = 0.02;

/**
 * C and ε for a regression whose target is not standardised. They give the fit that standardising it would. Only with
 * `scaleTarget` are the user's own values changed too.
 */
export function inTargetUnits(
  { options }: Estimator,
  y: Subset["y"],
  { options: given = {}, scaleTarget }: TrainOptions,
): { options: Record<string, number>; relative: Record<string, number>; notes: Note[] } {
  const spread = spreadOf(y);
  const { C, epsilon, loss } = options as { C: number; epsilon?: number; loss?: string };
  const scaled = Object.entries({ C: loss === "squaredEpsilonInsensitive" ? undefined : C, epsilon }).flatMap(
    ([name, value]) =>
      value !== undefined && (scaleTarget || given[name] === undefined) ? [[name, value] as const] : [],
  );
  // The defaults suit a spread near 1, and such a target keeps the results that other libraries give.
  if (!scaleTarget && spread > 1 / 3 && spread < 3) return { options: {}, relative: {}, notes: [] };
  const relative = Object.fromEntries(scaled);
  return {
    options: multiplied(relative, spread),
    relative,
    notes: scaled.length > 0 && !scaleTarget ? [NOTES.targetUnits(spread)] : [],
  };
}

export function spreadOf(y: Subset["y"]): number {
  return unitsOf(toTargets(y, y.length), toSampleWeights(undefined, y.length), true).spread;
}

export function multiplied(options: Readonly<Record<string, number>>, factor: number): Record<string, number> {
  return Object.fromEntries(Object.entries(options).map(([name, value]) => [name, value * factor]));
}

/** Whether labelled rows are to be standardised unasked. A user who gives C, γ or a kernel has the columns' own units in mind. */
export function needsScaling({ X }: Subset, { options = {}, search }: TrainOptions): boolean {
  const isGiven = ["C", "gamma", "kernel", "lambda"].some(
    (name) => (options[name] ?? search?.grid?.[name]) !== undefined,
  );
  return !isGiven && scaleWarnings(toTrainingMatrix(X)).length > 0;
}

export function isOftenZero(y: Subset["y"]): boolean {
  const zeros = y.filter((value) => value === 0).length;
  return zeros >= Math.max(3, OFTEN * y.length) && y.every((value) => Number(value) >= 0);
}
