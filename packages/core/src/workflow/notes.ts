// What `trainModel` says of the choices that it made unasked. Each is one line, whose remedy turns the choice off.

import type { Warning } from "@svm/linalg";
import { counted, describe, remedy, warning } from "@svm/linalg";
import type { Label } from "@svm/metrics";

/** A choice that was made from the data, and why. It has the fields of a warning. */
export type Note = Warning;

const SHUFFLE = remedy("To shuffle them instead, turn this off", "orderBy", false);
const UNGROUP = remedy("To split them at random, turn this off", "group", false);

function about(column: string, note: Note): Note {
  return { ...note, column };
}

export const NOTES = {
  group: (column: string): Note =>
    about(
      column,
      warning(
        "GROUPED",
        `${describe(column)} holds repeating identifiers, so it is not learned from, and its groups stay together in every split.`,
        UNGROUP,
      ),
    ),
  copies: (count: number): Note =>
    warning(
      "COPIES",
      `The data has ${counted(count, "row")} that repeat an earlier one, so copies stay together in every split.`,
      UNGROUP,
    ),
  time: (columns: readonly string[]): Note =>
    about(
      columns[0],
      warning(
        "TIME_ORDER",
        `The rows are sorted by ${columns.map(describe).join(" and ")}, so each is scored by a fit on earlier ones, and the latest are held out.`,
        SHUFFLE,
      ),
    ),
  targetCopy: (column: string): Note =>
    about(
      column,
      warning(
        "TARGET_COPY",
        `${describe(column)} is the target under other names, so it is left out.`,
        remedy("To learn from it, set its type", "types"),
      ),
    ),
  marker: (value: number): Note =>
    warning(
      "MISSING_MARKER",
      `${value} lies far from all the other values of its column, so it is taken for a missing value.`,
      remedy("If it is real, say so", "notMissing", String(value)),
    ),
  outlierShare: (share: number, ofNewRows: number): Note =>
    warning(
      "OUTLIER_SHARE",
      `About ${100 * share}% of these rows are called outliers, since nu is ${share}, and up to about ${Math.ceil(100 * ofNewRows)}% of new rows like them.`,
      remedy("Set another share", "nu"),
    ),
  targetUnits: (spread: number): Note =>
    warning(
      "TARGET_UNITS",
      `The target varies by about ${Number(spread.toPrecision(2))}, so the default C and epsilon are multiplied by that.`,
      remedy("To keep them as they are, turn this off", "scaleTarget", false),
    ),
  scaled: (): Note =>
    warning(
      "SCALED",
      "One column varies over 100 times as much as another and would drown it, so the columns are standardised.",
      remedy("To keep them as they are, turn this off", "scale", "none"),
    ),
  floor: (): Note =>
    warning(
      "FLOOR",
      "The target is often 0 and never less, so no prediction or bound is below 0.",
      remedy("To allow them, turn this off", "floor", false),
    ),
  metric: (metric: string, isBalanced: boolean): Note =>
    warning(
      "SEARCH_METRIC",
      `The search is by ${metric}${isBalanced ? ", with the classes weighted equally" : ""}, so that each class counts alike.`,
      remedy("Choose another score", "metric", "accuracy"),
    ),
  sample: (used: number, all: number): Note =>
    warning(
      "SAMPLED",
      `A fit on all ${all} rows would not end in time, so the model is fitted on a sample of ${used}.`,
      remedy("Allow more time", "budget"),
    ),
  searchCut: (): Note =>
    warning("SEARCH_CUT", "The search ran out of time, and gave its best so far.", remedy("Allow more", "budget")),
  threshold: (positive: Label): Note =>
    warning(
      "THRESHOLD",
      `The threshold for ${describe(positive)} is where the two classes' mean F1 score is best, out of fold.`,
      remedy("Set your own", "minRecall"),
    ),
};
