// Scores for rows with any number of labels. Each takes the true values first, then the model's.

import { checkList, isList, sum } from "@svm/linalg";
import type { Counts } from "./classification.js";
import { accuracy, type ClassReport, scoresOf } from "./classification.js";
import type { LabelSet } from "./label-sets.js";
import { checkLabelSets } from "./label-sets.js";
import type { Label } from "./labels.js";
import { compareLabels } from "./labels.js";
import { checkScorable } from "./scorable.js";

/** How well sets of labels are predicted. */
export interface MultiLabelReport<L extends Label = Label> {
  /** From the counts of all the labels together. A precision or recall of no rows is `null`. */
  readonly microF1: number;
  readonly microPrecision: number | null;
  readonly microRecall: number | null;
  /** The mean of the labels' F1 scores. */
  readonly macroF1: number;
  /** The share of rows whose labels are all right. */
  readonly accuracy: number;
  readonly correct: number;
  /** Every label on either side, sorted. */
  readonly perLabel: readonly ClassReport<L>[];
}

/** The counts of each label and of all together, and the number of rows whose labels are all right. */
export function countLabels<L extends Label>(
  actual: ArrayLike<LabelSet<L>>,
  predicted: ArrayLike<LabelSet<L>>,
): { byLabel: Map<L, Counts>; all: Counts; correct: number } {
  const byLabel = new Map<L, Counts>();
  const all = { right: 0, support: 0, taken: 0 };
  let correct = 0;
  for (let row = 0; row < actual.length; row++) {
    const wanted = new Set(actual[row]);
    const given = new Set(predicted[row]);
    const either = new Set([...wanted, ...given]);
    if (either.size === wanted.size && either.size === given.size) correct++;
    for (const label of either) {
      const own = byLabel.get(label) ?? { right: 0, support: 0, taken: 0 };
      byLabel.set(label, own);
      for (const counts of [own, all]) {
        counts.support += +wanted.has(label);
        counts.taken += +given.has(label);
        counts.right += +(wanted.has(label) && given.has(label));
      }
    }
  }
  return { byLabel, all, correct };
}

/** Precision, recall and F1 for each label, and their averages. */
export function multiLabelReport<L extends Label>(
  actual: ArrayLike<LabelSet<L>>,
  predicted: ArrayLike<LabelSet<L>>,
): MultiLabelReport<L> {
  checkList("The true labels", actual);
  checkList("The predictions", predicted, checkScorable(actual.length));
  // Together, so that labels of two types are refused.
  checkLabelSets([...Array.from(actual), ...Array.from(predicted)], 2 * actual.length);
  const { byLabel, all, correct } = countLabels(actual, predicted);
  const sorted = [...byLabel].sort(([a], [b]) => compareLabels(a, b));
  const perLabel = sorted.map(([label, counts]) => ({ label, ...scoresOf(counts) }));
  const { f1, precision, recall } = scoresOf(all);
  const macroF1 = perLabel.length > 0 ? sum(perLabel.map((report) => report.f1)) / perLabel.length : 1;
  const micro = { microF1: f1, microPrecision: precision, microRecall: recall };
  return { ...micro, macroF1, accuracy: correct / actual.length, correct, perLabel };
}

/** The F1 score of all the labels together. With one label for each row, it is the accuracy. */
export function microF1<L extends Label>(
  actual: ArrayLike<L | LabelSet<L>>,
  predicted: ArrayLike<L | LabelSet<L>>,
): number {
  return isList(actual?.[0])
    ? multiLabelReport(actual as ArrayLike<LabelSet<L>>, predicted as ArrayLike<LabelSet<L>>).microF1
    : accuracy(actual as ArrayLike<L>, predicted as ArrayLike<L>);
}

/** For each score, that of the best constant set of labels. */
export function multiLabelBaselines(actual: readonly LabelSet[]): Record<"microF1" | "macroF1" | "accuracy", number> {
  const rows = actual.length;
  const supports = multiLabelReport(actual, actual).perLabel.map(({ support }) => support);
  const total = sum(supports);
  let right = 0;
  let best = total > 0 ? 0 : 1;
  for (const [k, support] of supports.sort((a, b) => b - a).entries()) {
    right += support;
    best = Math.max(best, (2 * right) / (total + (k + 1) * rows));
  }
  const sets = new Map<string, number>();
  for (const labels of actual) {
    const key = JSON.stringify([...new Set(labels)].sort(compareLabels));
    sets.set(key, (sets.get(key) ?? 0) + 1);
  }
  return {
    microF1: best,
    macroF1: total > 0 ? sum(supports.map((support) => (2 * support) / (support + rows))) / supports.length : 1,
    accuracy: [...sets.values()].reduce((most, count) => Math.max(most, count)) / rows,
  };
}
