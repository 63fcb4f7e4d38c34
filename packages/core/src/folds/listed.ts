// Folds that list their rows, because they do not train on all the rows that they leave out.

import { describe, isList, isRecord, range, SvmError } from "@svm/linalg";

/** The rows to fit on and the rows to score, by their indices from 0. */
export interface Fold<Indices = ArrayLike<number>> {
  readonly train: Indices;
  readonly test: Indices;
}

/** How the rows of a search are split. */
export interface Folds {
  /** The last fold that holds each row out, or −1. */
  readonly foldOf: Int32Array;
  /** With rising indices. If absent, each fold trains on the rows of all the others. */
  readonly listed?: readonly Fold<Int32Array>[];
}

export function rowsOfFold({ foldOf, listed }: Folds, fold: number): Fold<Int32Array> {
  if (listed) return listed[fold];
  const all = range(foldOf.length);
  return {
    train: all.filter((row) => foldOf[row] !== fold && foldOf[row] >= 0),
    test: all.filter((row) => foldOf[row] === fold),
  };
}

/** The rows that each fold is scored on. */
export function testRowsOf({ foldOf, listed }: Folds): number[][] {
  if (listed) return listed.map(({ test }) => Array.from(test));
  const tests: number[][] = [];
  for (const [row, fold] of foldOf.entries()) if (fold >= 0 && !tests[fold]?.push(row)) tests[fold] = [row];
  return tests;
}

export function foldsFrom(listed: readonly Fold<Int32Array>[], count: number): Folds {
  const foldOf = new Int32Array(count).fill(-1);
  for (const [fold, { test }] of listed.entries()) for (const row of test) foldOf[row] = fold;
  return { foldOf, listed };
}

/** Checks the user's own folds of `count` rows. */
export function checkFolds(given: readonly Fold[], count: number): Fold<Int32Array>[] {
  return Array.from(given, (fold, k) => {
    const refuse = (problem: string): SvmError => new SvmError("INVALID_OPTION", `folds[${k}] ${problem}.`);
    if (!isRecord(fold) || !isList(fold.train) || !isList(fold.test))
      throw refuse("must be { train, test }, with an array of row indices in each");
    const seen = new Set<number>();
    for (const row of [...Array.from(fold.train), ...Array.from(fold.test)]) {
      if (!Number.isInteger(row) || row < 0 || row >= count)
        throw refuse(`has ${describe(row)}, which is not a row index from 0 to ${count - 1}`);
      if (seen.has(row)) throw refuse(`has row ${row} twice. A row may be in train or in test, once`);
      seen.add(row);
    }
    return { train: Int32Array.from(fold.train).sort(), test: Int32Array.from(fold.test).sort() };
  });
}

/** The user's own folds, without the rows of weight 0. */
export function ownFolds(given: readonly Fold[], weights: Float64Array): Folds {
  const listed = checkFolds(given, weights.length).map((fold, k) => {
    const [train, test] = [fold.train, fold.test].map((rows) => rows.filter((row) => weights[row] > 0));
    if (train.length > 0 && test.length > 0) return { train, test };
    throw new SvmError("INVALID_OPTION", `folds[${k}] has no usable row to ${test.length > 0 ? "train" : "test"} on.`);
  });
  return foldsFrom(listed, weights.length);
}
