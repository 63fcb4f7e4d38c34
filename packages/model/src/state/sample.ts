// Which training rows belong to each machine. Training needs this, and so does checking a fitted model on its rows.

import { gather } from "@svm/linalg";
import { mergePair, pairAt } from "../multiclass/pairs.js";
import type { Primal } from "./machine.js";

/** The rows of one machine. */
export interface Sample {
  /** ±1 for two classes, the values for a regression, and 0 for one class. */
  readonly targets: Float64Array;
  /** Each row's share of C. A row of weight 0 takes no part. */
  readonly weights: Float64Array;
}

/** `index` is the machine's, and `members` are its training rows, in ascending order. */
export interface MachineSample extends Sample {
  readonly index: number;
  readonly members: Int32Array;
}

/** What the machines learn from. */
export interface Labelled {
  /** The rows of each class, rising and without those of weight 0. With no classes to pair, there is one list. */
  readonly classRows: readonly Int32Array[];
  /** By row. Unused where there are classes to pair. */
  readonly targets: Float64Array;
  readonly weights: Float64Array;
}

/** A machine's coefficients that are not zero, by training row. */
export interface SparseCoefficients {
  readonly rows: Int32Array;
  readonly coef: Float64Array;
}

/** A machine on its own training rows. */
export interface Fit extends Sample, Primal {
  readonly coef: Float64Array;
  readonly intercept: number;
  readonly decisions: Float64Array;
}

export function sampleOf({ classRows, targets, weights }: Labelled, index: number): MachineSample {
  const [first, second] = classRows.length > 1 ? pairAt(index, classRows.length) : [];
  const rows =
    first === undefined || second === undefined
      ? { members: classRows[0], targets: gather(targets, classRows[0]) }
      : mergePair(classRows[first], classRows[second]);
  return { ...rows, index, weights: gather(weights, rows.members) };
}

/** Spreads coefficients over `members`, dropping those of other rows. */
export function spread({ rows, coef }: SparseCoefficients, members: Int32Array): Float64Array {
  const result = new Float64Array(members.length);
  for (let k = 0, at = 0; k < members.length; k++) {
    while (at < rows.length && rows[at] < members[k]) at++;
    if (at < rows.length && rows[at] === members[k]) result[k] = coef[at];
  }
  return result;
}
