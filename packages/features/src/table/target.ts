// A table's target: which rows have one, and its scale.

import { checkList, counted, DenseMatrix, describe, remedy, SvmError, type Warning, warning } from "@svm/linalg";
import { findTwoSpellings, lacksLabel, MissingWords, type Words } from "@svm/table/internal";
import { columnStatistics } from "../column-statistics.js";
import { findMarker, markerWarnings } from "./warnings.js";

type Label = number | string | boolean;

export interface Targets {
  readonly y: ArrayLike<Label>;
  readonly weights: Float64Array;
  readonly warnings: readonly Warning[];
}

/** A row with no target gets weight 0 and another row's label, so that every row keeps its number. */
export function withoutMissingTargets(y: ArrayLike<unknown>, weights: Float64Array, given: Words): Targets {
  checkList("y", y, weights.length);
  const labels = Array.from(y) as Label[];
  const words = new MissingWords(given);
  const isLacking = labels.map((label) => lacksLabel(label, words));
  const present = labels.filter((_, row) => !isLacking[row]);
  const marker = findMarker(present.filter((label) => typeof label === "number"));
  const placeholder = labels.find((_, row) => !isLacking[row] && weights[row] > 0);
  if (placeholder === undefined) throw new SvmError("INVALID_DATA", "No row has a target, so there is nothing to fit.");
  const count = isLacking.filter(Boolean).length;
  const message = `${counted(count, "row")} with no target ${count === 1 ? "was" : "were"} left out.`;
  const keep = remedy('If "NA" or the like is a class, say so', "notMissing");
  return {
    y: labels.map((label, row) => (isLacking[row] ? placeholder : label)),
    weights: weights.map((weight, row) => (isLacking[row] ? 0 : weight)),
    warnings: [
      ...(count > 0 ? [warning("MISSING_TARGET", message, keep)] : []),
      ...spellingWarnings(present.flat()),
      ...markerWarnings(new Map(marker === undefined ? [] : [["the target", marker]])),
    ],
  };
}

/** Labels come back as given, so two spellings stay two classes. */
function spellingWarnings(labels: readonly Label[]): Warning[] {
  const pair = findTwoSpellings([...new Set(labels)].filter((label) => typeof label === "string"));
  if (!pair) return [];
  const message = `The labels ${pair.map(describe).join(" and ")} count as two classes. If they are one, spell them alike.`;
  return [{ code: "SIMILAR_CLASSES", message }];
}

/** target = centre + spread × what the solver sees */
export interface Units {
  readonly centre: number;
  readonly spread: number;
}

/** One mistyped target could make the standard deviation, and so ε, wider than all the others' range. */
const TAIL_SHARE = 0.01;
const MOST_TAIL_RATIO = 3;

/** The mean and the standard deviation, but for a target whose spread comes almost wholly from its tails. */
export function unitsOf(targets: Float64Array, weights: Float64Array, canShift: boolean): Units {
  const measure = (values: Float64Array): Units => {
    const { mean, deviation } = columnStatistics(new DenseMatrix(values.length, 1, values), weights);
    return { centre: canShift ? (mean[0] ?? 0) : 0, spread: deviation[0] ?? 0 };
  };
  const sorted = targets.filter((_, row) => weights[row] > 0).sort();
  const tail = Math.round(TAIL_SHARE * sorted.length) || +(sorted.length >= 20);
  const [least, most] = [sorted[tail], sorted[sorted.length - 1 - tail]];
  const whole = measure(targets);
  const inner = measure(targets.map((target) => Math.min(Math.max(target, least), most)));
  const limit = MOST_TAIL_RATIO * inner.spread || Infinity;
  return whole.spread > limit ? { ...inner, spread: limit } : { ...whole, spread: whole.spread || 1 };
}
