import {
  checkList,
  checkOptions,
  describe,
  numberRule,
  type Rules,
  remedy,
  SvmError,
  type Warning,
  warning,
} from "@svm/linalg";
import type { Label } from "./labels.js";
import { classesIn, LABEL, type PositiveOption } from "./positive-class.js";
import { type Cutoff, cutoffsOf, precisionAt } from "./ranking.js";

/** What a threshold must achieve. With neither minimum, it is the one with the best F1 score. */
export interface ThresholdOptions extends PositiveOption {
  /** The share of the positive rows to find. */
  readonly minRecall?: number;
  /** The share that must be right among the rows called positive. */
  readonly minPrecision?: number;
}

/** A row is called `positive` if its score is at least `threshold`. `model.withThreshold` takes this whole. */
export interface ChosenThreshold {
  readonly threshold: number;
  readonly positive: Label;
  /** On the rows that it was chosen on. */
  readonly precision: number;
  readonly recall: number;
  readonly warnings: readonly Warning[];
}

const SHARE = /* @__PURE__ */ numberRule(
  "a share above 0 and at most 1, such as 0.9",
  (share) => share > 0 && share <= 1,
);
export const THRESHOLD_RULES: Rules<ThresholdOptions> = { positive: LABEL, minRecall: SHARE, minPrecision: SHARE };

/** With fewer true positives than this, precision and recall are mostly chance. */
const RELIABLE_ROWS = 20;

/**
 * With `minRecall` alone, the threshold with the best precision among those that reach it. With `minPrecision`, the one
 * with the best recall. The scores should come from rows that the model was not fitted on. A row whose score is
 * `null`, as `crossValidate` gives where no fold held it out, is left out.
 */
export function chooseThreshold(
  allLabels: ArrayLike<Label>,
  allScores: ArrayLike<number | null>,
  options: ThresholdOptions = {},
): ChosenThreshold {
  const { minRecall, minPrecision, ...given } = checkOptions("chooseThreshold", options, THRESHOLD_RULES);
  const { actual, scores } = scoredRows(allLabels, allScores);
  const classes = classesIn(actual);
  if (classes.length < 2)
    throw new SvmError(
      "TOO_FEW_CLASSES",
      `A threshold needs rows of 2 classes, and every label is ${describe(classes[0])}.`,
    );
  const distinct = cutoffsOf("chooseThreshold", actual, scores, given);
  const cutoffs = withoutNearTies(distinct);
  const positive = given.positive ?? classes[1];
  const all = cutoffs[cutoffs.length - 1];
  const recallAt = ({ truePositives }: Cutoff): number => truePositives / all.truePositives;
  const f1At = (at: Cutoff): number =>
    (2 * at.truePositives) / (at.truePositives + at.falsePositives + all.truePositives);

  const enoughRecall = cutoffs.filter((cutoff) => recallAt(cutoff) >= (minRecall ?? 0));
  const enoughPrecision = cutoffs.filter((cutoff) => precisionAt(cutoff) >= (minPrecision ?? 0));
  const feasible = enoughPrecision.filter((cutoff) => recallAt(cutoff) >= (minRecall ?? 0));
  if (feasible.length === 0) {
    const figures = (cutoff: Cutoff): string =>
      `a precision of ${roundedDown(precisionAt(cutoff))} at a recall of ${roundedDown(recallAt(cutoff))}`;
    const wanted = `a precision of ${minPrecision}${minRecall === undefined ? "" : ` and a recall of ${minRecall}`}`;
    const other = enoughPrecision.length > 0 ? `, or ${figures(bestOf(enoughPrecision, recallAt, precisionAt))}` : "";
    const best = bestOf(enoughRecall, precisionAt, recallAt);
    throw new SvmError(
      "THRESHOLD_INFEASIBLE",
      `No threshold gives ${wanted} for the class ${describe(positive)}. The best possible is ${figures(best)}${other}.`,
      [remedy("Ask for less", "minPrecision", roundedDown(precisionAt(best)))],
    );
  }
  const chosen =
    minPrecision !== undefined
      ? bestOf(feasible, recallAt, precisionAt)
      : bestOf(feasible, minRecall === undefined ? f1At : precisionAt, recallAt);
  // Halfway to the next score, so that rounding cannot move a row across it.
  const next = distinct[distinct.indexOf(chosen) + 1]?.score ?? chosen.score;
  const halfway = chosen.score / 2 + next / 2;
  return {
    threshold: halfway > next ? halfway : chosen.score,
    positive,
    precision: precisionAt(chosen),
    recall: recallAt(chosen),
    warnings: thresholdWarnings(chosen, cutoffs, positive),
  };
}

function scoredRows(
  actual: ArrayLike<Label>,
  scores: ArrayLike<number | null>,
): { actual: ArrayLike<Label>; scores: ArrayLike<number> } {
  checkList("The labels", actual);
  checkList("The scores", scores, actual.length);
  return {
    actual: Array.from(actual).filter((_, row) => scores[row] !== null),
    scores: Array.from(scores).filter((score) => score !== null),
  };
}

/** Equal rows may get scores that differ in their last digits, and another machine's rounding would order them otherwise. */
function withoutNearTies(cutoffs: readonly Cutoff[]): Cutoff[] {
  const quartile = (share: number): number => cutoffs[Math.round(share * (cutoffs.length - 1))].score;
  const rounding = 1e-7 * Math.abs(quartile(0.25) - quartile(0.75));
  return cutoffs.filter(
    ({ score }, k) =>
      k === cutoffs.length - 1 || score - cutoffs[k + 1].score > Math.max(rounding, 1e-12 * Math.abs(score)),
  );
}

function bestOf(
  cutoffs: readonly Cutoff[],
  first: (cutoff: Cutoff) => number,
  second: (cutoff: Cutoff) => number,
): Cutoff {
  return cutoffs.reduce((best, other) =>
    (first(other) - first(best) || second(other) - second(best)) > 0 ? other : best,
  );
}

/** Down, so that asking for this figure succeeds. */
function roundedDown(share: number): number {
  return Math.floor(1e4 * share) / 1e4;
}

function thresholdWarnings({ truePositives }: Cutoff, cutoffs: readonly Cutoff[], positive: Label): Warning[] {
  const all = cutoffs[cutoffs.length - 1];
  const rate = precisionAt(all);
  // Positive where the cutoffs hold more true positives than a random order would.
  const lead = cutoffs.reduce(
    (total, at) => total + at.truePositives - rate * (at.truePositives + at.falsePositives),
    0,
  );
  const name = describe(positive);
  if (lead < -1e-9)
    return [
      warning(
        "REVERSED_SCORES",
        `The rows of ${name} tend to score lower than the others, so no threshold finds them better than chance. ` +
          "Either the model has learned nothing, or the scores are for the other class and must be negated.",
      ),
    ];
  if (truePositives >= RELIABLE_ROWS) return [];
  const finding = `The threshold rests on only ${truePositives} of the rows of ${name}, so its precision and recall on new rows may be far off.`;
  return [warning("ROUGH_THRESHOLD", finding, remedy("Get more data"))];
}
