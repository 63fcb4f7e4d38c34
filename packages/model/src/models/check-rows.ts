import type { RowFlag, Rows } from "@svm/features";
import { Scaling, TableEncoding, TextEncoding } from "@svm/features";
import {
  checkTableRows,
  isOutside,
  rangeFlag,
  scaleFlags,
  slackAfter,
  textFlags,
  toDocuments,
  toFittedWidth,
} from "@svm/features/internal";
import { ColumnIndex, checkOptions, forEachRow, type Matrix, OBJECT } from "@svm/linalg";
import { type Profile, profileOf } from "../state/profile.js";
import type { DecisionState } from "../state/state.js";

/** For `checkRows`. */
export interface CheckOptions {
  /** The `dialect` that `parseCsv` found, which has the units that it took off the file's numbers. */
  readonly dialect?: { readonly formats?: Readonly<Record<string, { readonly unit?: string }>> };
}

/** The support vectors are only some of the training rows, so a value may lie this many times their range past it. */
const VECTORS_SLACK = 10;
/** A pass over the support vectors would cost a service several predictions for each request. */
const VECTOR_PROFILES = new WeakMap<Matrix, Profile>();

export function flagsOf(state: DecisionState, X: Rows, options: CheckOptions): RowFlag[] {
  const { dialect } = checkOptions("checkRows", options, { dialect: OBJECT });
  const [first] = state.steps;
  if (first instanceof TextEncoding) return textFlags(first.knows(toDocuments(X)));
  if (!(first instanceof TableEncoding)) return checkNumbers(state, X);
  return checkTableRows(first, X, state.trainingRows, dialect?.formats ?? {}).sort((a, b) => a.row - b.row);
}

/** A model that kept no profile is judged by its scaler, or else by its support vectors. */
function checkNumbers(state: DecisionState, X: Rows): RowFlag[] {
  const { profile, steps, trainingRows } = state;
  const [first] = steps;
  const rows = toFittedWidth(X, first?.inputWidth ?? state.columns, state.origin.type === "libsvm");
  if (profile) return eachValue(rows, rangeCheck(profile, slackAfter(trainingRows)));
  if (first instanceof Scaling)
    return eachValue(first.transform(rows), (row, column, scaled) => scaleFlags(row, column, scaled, trainingRows)[0]);
  // A linear kernel's one vector may be its weights, and a reduced set is no sample of the rows.
  if (first || state.form !== "kernel" || state.kernel.type === "linear" || state.report.agreement !== undefined)
    return [];
  const { supportVectors } = state;
  const ofVectors = VECTOR_PROFILES.get(supportVectors) ?? profileOf(supportVectors);
  VECTOR_PROFILES.set(supportVectors, ofVectors);
  return eachValue(rows, rangeCheck(ofVectors, VECTORS_SLACK));
}

type Check = (row: number, column: number, value: number) => RowFlag | undefined;

function rangeCheck({ columns, least, most }: Profile, slack: number): Check {
  const index = new ColumnIndex(columns);
  return (row, column, value) => {
    const position = index.positionOf(column);
    const k = position < 0 ? columns.length : position;
    // A column that is constant in the support vectors need not have been so in the other rows.
    const isKnown = slack !== VECTORS_SLACK || least[k] < most[k];
    if (!isKnown || !isOutside(value, least[k], most[k], slack)) return undefined;
    return rangeFlag(row, column, [value, least[k], most[k]]);
  };
}

function eachValue(rows: Matrix, check: Check): RowFlag[] {
  const flags: RowFlag[] = [];
  forEachRow(rows, (row, columns, values) => {
    for (let k = 0; k < values.length; k++) {
      const found = check(row, columns[k], values[k]);
      if (found) flags.push(found);
    }
  });
  return flags;
}
