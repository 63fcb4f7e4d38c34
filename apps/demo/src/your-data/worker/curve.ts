import { type Evaluation, precisionRecallCurve } from "@svm/core";
import type { Curve, OperatingPoint } from "../messages.js";

/** The slider's positions. A large file has more distinct scores than anyone can pick among. */
const MOST_POINTS = 200;

/** `undefined` unless the held-out rows have just the model's two classes. */
export function curveOf({ scores, actual, predicted, positiveScores }: Evaluation): Curve | undefined {
  if (!("accuracy" in scores) || !positiveScores || scores.positive === undefined) return undefined;
  const { positive } = scores;
  if (scores.classes.length !== 2 || typeof scores.rocAuc !== "number") return undefined;
  const { thresholds } = precisionRecallCurve(actual, positiveScores, { positive });
  const pointOf = (threshold: number, isCalled: (row: number) => boolean): OperatingPoint => {
    const called = actual.filter((_, row) => isCalled(row));
    const truePositives = called.filter((label) => label === positive).length;
    return { threshold, truePositives, falsePositives: called.length - truePositives };
  };
  // Closer together among the high scores, where a rare class's curve is decided.
  const count = Math.min(thresholds.length, MOST_POINTS);
  const spare = thresholds.length - count;
  const places = Array.from(
    { length: count },
    (_, k) => thresholds.length - 1 - k - Math.round(spare * (k / (count - 1 || 1)) ** 2),
  );
  const others = places.map((place) => {
    const threshold = (thresholds[place] + (thresholds[place - 1] ?? thresholds[place])) / 2;
    return pointOf(threshold, (row) => positiveScores[row] >= threshold);
  });
  const trained = pointOf(0, (row) => predicted[row] === positive);
  const calls = ({ truePositives, falsePositives }: OperatingPoint): number => truePositives + falsePositives;
  const points = [trained, ...others.filter((point) => calls(point) !== calls(trained))].sort(
    (a, b) => calls(a) - calls(b),
  );
  return { positive, points, trained: points.indexOf(trained) };
}
