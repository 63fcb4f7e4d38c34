import type { RowFlag, Rows } from "@svm/features";
import { Scaling, TableEncoding, TextEncoding } from "@svm/features";
import {
  checkTableRows,
  isOutside,
  rangeFlag,
  slackAfter,
  textFlags,
  toDocuments,
  toFittedWidth,
} from "@svm/features/internal";
import { ColumnIndex, checkOptions, forEachRow, OBJECT } from "@svm/linalg";
import { profileOf } from "../state/profile.js";
import type { DecisionState } from "../state/state.js";

/** For `checkRows`. */
export interface CheckOptions {
  /** The `dialect` that `parseCsv` found, which has the units that it took off the file's numbers. */
  readonly dialect?: { readonly formats?: Readonly<Record<string, { readonly unit?: string }>> };
}

/** The support vectors are only some of the training rows, so a value may lie this many times their range past it. */
const VECTORS_SLACK = 10;

export function flagsOf(state: DecisionState, X: Rows, options: CheckOptions): RowFlag[] {
  const { dialect } = checkOptions("checkRows", options, { dialect: OBJECT });
  const [first] = state.steps;
  if (first instanceof TextEncoding) return textFlags(first.knows(toDocuments(X)));
  if (!(first instanceof TableEncoding)) return checkNumbers(state, X);
  return checkTableRows(first, X, state.trainingRows, dialect?.formats ?? {}).sort((a, b) => a.row - b.row);
}

/** A model that kept no profile is judged by its support vectors, after any scaling. */
function checkNumbers(state: DecisionState, X: Rows): RowFlag[] {
  let { profile } = state;
  let rows = toFittedWidth(X, state.steps[0]?.inputWidth ?? state.columns, state.origin.type === "libsvm");
  if (!profile) {
    // A linear kernel's one vector may be its weights, and a reduced set is no sample of the rows.
    const hasSample = state.form === "kernel" && state.kernel.type !== "linear" && state.report.agreement === undefined;
    if (!hasSample || !state.steps.every((step) => step instanceof Scaling)) return [];
    profile = profileOf(state.supportVectors);
    for (const step of state.steps) rows = step.transform(rows);
  }
  const { columns, least, most } = profile;
  const slack = state.profile ? slackAfter(state.trainingRows) : VECTORS_SLACK;
  const index = new ColumnIndex(columns);
  const flags: RowFlag[] = [];
  forEachRow(rows, (row, features, values) => {
    for (let at = 0; at < values.length; at++) {
      const position = index.positionOf(features[at]);
      const k = position < 0 ? columns.length : position;
      const isKnown = state.profile || least[k] < most[k];
      if (isKnown && isOutside(values[at], least[k], most[k], slack))
        flags.push(rangeFlag(row, features[at], [values[at], least[k], most[k]]));
    }
  });
  return flags;
}
