// What is unlike the training rows in a later row, so that a model has nothing to judge it by.

import { describe } from "@svm/linalg";

/** A reason to doubt one row's prediction. */
export interface RowFlag {
  /** Its place in `X`. */
  readonly row: number;
  readonly code: "OUTSIDE_TRAINING_RANGE" | "UNSEEN_CATEGORY" | "UNSEEN_UNIT" | "NO_KNOWN_TERMS";
  /** The column's name, or its place in a row of numbers. Absent for a model of bare strings. */
  readonly column?: string | number;
  readonly message: string;
}

/** An imported model does not know how many rows it was trained on. */
const FEWEST_SPREADS = 100;

/** How far past the range a value may lie, as a share of that range. Any new sample has a few just outside, and more so after a small one. */
export function slackAfter(trainingRows: number): number {
  return Math.min(Math.max(3 / Math.sqrt(trainingRows), 0.1), 1);
}

export function isOutside(value: number, least: number, most: number, slack: number): boolean {
  return Math.max(least - value, value - most) > slack * (most - least) + 1e-12 * Math.abs(value);
}

function subjectOf(column: RowFlag["column"]): string {
  return typeof column === "number" ? `Column ${column}` : column === undefined ? "The text" : describe(column);
}

export function flag(row: number, code: RowFlag["code"], column: RowFlag["column"], finding: string): RowFlag {
  return { row, code, column, message: `${subjectOf(column)} ${finding}.` };
}

export function rangeFlag(row: number, column: string | number, [value, least, most]: readonly unknown[]): RowFlag {
  return flag(
    row,
    "OUTSIDE_TRAINING_RANGE",
    column,
    `lies well past its training range (${least} to ${most}), at ${value}`,
  );
}

/** For a model that kept a column's scale but not its range. No standardised training value is past the root of the rows. */
export function scaleFlags(row: number, column: string | number, scaled: number, trainingRows: number): RowFlag[] {
  if (Math.abs(scaled) <= Math.max(Math.sqrt(trainingRows), FEWEST_SPREADS)) return [];
  const finding = `lies well past its training range, at ${Math.round(Math.abs(scaled))} times its spread from its centre`;
  return [flag(row, "OUTSIDE_TRAINING_RANGE", column, finding)];
}

/** `isKnown` has an entry for each row. */
export function textFlags(isKnown: readonly boolean[], column?: string): RowFlag[] {
  const finding = "has no term that training saw";
  return isKnown.flatMap((known, row) => (known ? [] : flag(row, "NO_KNOWN_TERMS", column, finding)));
}
