// Each takes the true values first, then the model's.

import { checkList, describe, SvmError, sum, toVector } from "@svm/linalg";
import type { Label } from "./labels.js";
import { checkLabels, codesOf, compareLabels } from "./labels.js";
import { checkScorable } from "./scorable.js";

/** Counts of rows by their true and their predicted class. */
export interface ConfusionMatrix<L extends Label = Label> {
  /** Every label on either side, sorted. */
  readonly classes: L[];
  /** `counts[i][j]` rows of class i were predicted as class j. */
  readonly counts: number[][];
}

/** How well one class is predicted. */
export interface ClassReport<L extends Label = Label> {
  readonly label: L;
  /** The share that is right among the rows predicted as this class. `null` if none was. */
  readonly precision: number | null;
  /** The share of this class's rows that was found. `null` if it has none. */
  readonly recall: number | null;
  readonly f1: number;
  /** How many rows are of this class. */
  readonly support: number;
}

const MAX_CLASSES = 5000;

function checkPair(actual: ArrayLike<Label>, predicted: ArrayLike<Label>): void {
  checkList("The true labels", actual);
  checkList("The predictions", predicted, checkScorable(actual.length));
  for (const labels of [actual, predicted]) checkLabels(labels, actual.length);
  if (typeof actual[0] === typeof predicted[0]) return;
  const found = `The true labels are like ${describe(actual[0])} and the predictions like ${describe(predicted[0])}`;
  throw new SvmError("INVALID_DATA", `${found}. Give both one type, or none can match.`);
}

function classesOf<L extends Label>(...lists: ArrayLike<L>[]): L[] {
  return [...new Set(lists.flatMap((list) => [...new Set(Array.from(list))]))].sort(compareLabels);
}

/** The share of rows predicted right. */
export function accuracy<L extends Label>(actual: ArrayLike<L>, predicted: ArrayLike<L>): number {
  checkPair(actual, predicted);
  return Array.from(actual).filter((label, row) => label === predicted[row]).length / actual.length;
}

/** How often each class was predicted as each other class. */
export function confusionMatrix<L extends Label>(actual: ArrayLike<L>, predicted: ArrayLike<L>): ConfusionMatrix<L> {
  checkPair(actual, predicted);
  const classes = classesOf(actual, predicted);
  if (classes.length > MAX_CLASSES)
    throw new SvmError(
      "TOO_LARGE",
      `There are ${classes.length} labels, over the limit of ${MAX_CLASSES}. Is this a regression?`,
    );
  const counts = classes.map(() => classes.map(() => 0));
  const taken = codesOf(predicted, classes);
  for (const [row, code] of codesOf(actual, classes).entries()) counts[code][taken[row]]++;
  return { classes, counts };
}

/** Precision, recall and F1 for each class. */
export function classificationReport<L extends Label>(actual: ArrayLike<L>, predicted: ArrayLike<L>): ClassReport<L>[] {
  const { classes, counts } = confusionMatrix(actual, predicted);
  return classes.map((label, k) => ({
    label,
    ...scoresOf({ right: counts[k][k], support: sum(counts[k]), taken: sum(counts.map((row) => row[k])) }),
  }));
}

/** The mean of the classes' recalls, so that a rare class counts as much as a common one. */
export function balancedAccuracy<L extends Label>(actual: ArrayLike<L>, predicted: ArrayLike<L>): number {
  const recalls = classificationReport(actual, predicted).flatMap(({ recall }) => recall ?? []);
  return sum(recalls) / recalls.length;
}

/** The mean of the classes' F1 scores. `classificationReport` has each one. */
export function macroF1<L extends Label>(actual: ArrayLike<L>, predicted: ArrayLike<L>): number {
  const scores = classificationReport(actual, predicted).map(({ f1 }) => f1);
  return sum(scores) / scores.length;
}

/** For two classes: the chance that a row of the later class scores above one of the first. A tie counts half. */
export function rocAuc(actual: ArrayLike<Label>, decisions: ArrayLike<number>): number {
  checkList("The true labels", actual);
  checkLabels(actual, actual.length);
  const scores = toVector("The decisions", decisions, actual.length);
  const classes = classesOf(actual);
  if (classes.length !== 2)
    throw new SvmError(
      "INVALID_DATA",
      `rocAuc needs rows of exactly 2 classes, got ${classes.length}. Use another metric.`,
    );
  const order = [...scores.keys()].sort((a, b) => scores[a] - scores[b]);
  let below = 0;
  let wins = 0;
  for (let at = 0; at < order.length; ) {
    const tied = [0, 0];
    for (const level = scores[order[at]]; scores[order[at]] === level; at++)
      tied[actual[order[at]] === classes[1] ? 1 : 0]++;
    wins += tied[1] * (below + tied[0] / 2);
    below += tied[0];
  }
  return wins / (below * (order.length - below));
}

/** `support` rows truly have the label, the model gives it to `taken` rows, and `right` rows are both. */
export interface Counts {
  right: number;
  support: number;
  taken: number;
}

/** With no label on either side, nothing was missed, and F1 is 1. */
export function scoresOf({ right, support, taken }: Counts): Omit<ClassReport, "label"> {
  return {
    precision: taken > 0 ? right / taken : null,
    recall: support > 0 ? right / support : null,
    f1: support + taken > 0 ? (2 * right) / (support + taken) : 1,
    support,
  };
}
