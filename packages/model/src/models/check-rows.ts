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
  if (profile) return rangeFlags(rows, profile, slackAfter(trainingRows));
  if (first instanceof Scaling)
    return eachValue(first.transform(rows), (row, column, scaled) => scaleFlags(row, column, scaled, trainingRows)[0]);
  // A linear kernel's one vector may be its weights, and a reduced set is no sample of the rows.
  if (first || state.form !== "kernel" || state.kernel.type === "linear" || state.report.agreement !== undefined)
    return [];
  const { supportVectors } = state;
  const ofVectors = VECTOR_PROFILES.get(supportVectors) ?? profileOf(supportVectors);
  VECTOR_PROFILES.set(supportVectors, ofVectors);
  return rangeFlags(rows, ofVectors, VECTORS_SLACK);
}

type Check = (row: number, column: number, value: number) => RowFlag | undefined;

function rangeFlags(rows: Matrix, { columns, least, most }: Profile, slack: number): RowFlag[] {
  const index = new ColumnIndex(columns);
  const check: Check = (row, column, value) => {
    const position = index.positionOf(column);
    const k = position < 0 ? columns.length : position;
    // A column that is constant in the support vectors need not have been so in the other rows.
    const isKnown = slack !== VECTORS_SLACK || least[k] < most[k];
    if (!isKnown || !isOutside(value, least[k], most[k], slack)) return undefined;
    return rangeFlag(row, column, [value, least[k], most[k]]);
  };
  const neverZero = columns.filter((column, k) => (least[k] > 0 || most[k] < 0) && check(0, column, 0));
  return eachValue(rows, check, neverZero);
}

/** A sparse row does not store its zeros, so those are checked only in the columns `neverZero`, which rise. */
function eachValue(rows: Matrix, check: Check, neverZero: ArrayLike<number> = []): RowFlag[] {
  const flags: RowFlag[] = [];
  const visit = (row: number, column: number, value: number): void => {
    const found = check(row, column, value);
    if (found) flags.push(found);
  };
  forEachRow(rows, (row, columns, values) => {
    let next = 0;
    for (let k = 0; k < values.length; k++) {
      for (; next < neverZero.length && neverZero[next] <= columns[k]; next++)
        if (neverZero[next] < columns[k]) visit(row, neverZero[next], 0);
      visit(row, columns[k], values[k]);
    }
    while (next < neverZero.length) visit(row, neverZero[next++], 0);
  });
  return flags;
}
