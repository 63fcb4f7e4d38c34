// Under a budget, a table with far more rows than any fit could use is sampled before its columns are examined.

import { isList, Random, range } from "@svm/linalg";
import type { OrderBy } from "../folds/times.js";
import { rowsToRead } from "./budget.js";
import type { Input } from "./input.js";
import type { LabelledRows, Table, TrainOptions } from "./options.js";

export interface Read {
  readonly data: Table | LabelledRows;
  readonly options: TrainOptions;
  /** The problem of the sample, with its rows numbered as in the whole table. */
  placed<Problem extends Input>(problem: Problem): Problem;
}

export function readInTime(data: Table | LabelledRows, options: TrainOptions): Read {
  const { search, seed = 0, orderBy, estimator } = options;
  const whole: Read = { data, options, placed: (problem) => problem };
  const { rows, lines, weights } = Object(data) as Table;
  // The user's own folds number the rows.
  if (search?.budget === undefined || !Array.isArray(rows) || Array.isArray(search.folds)) return whole;
  const most = rowsToRead(search.budget, estimator !== undefined && !/^(Nu)?SV[CR]$|^OneClass/.test(estimator));
  // A list of the wrong length is refused later.
  const isAligned = [weights, orderBy].every((list) => !isList(list) || list.length === rows.length);
  if (rows.length <= most || !isAligned) return whole;
  const indices = Array.from(new Random(seed).shuffle(range(rows.length)).slice(0, most).sort());
  const pick = <Value>(values: ArrayLike<Value>): Value[] => indices.map((row) => values[row]);
  return {
    data: { ...data, rows: pick(rows), lines: lines && pick(lines), weights: weights && pick(weights) },
    options: isList(orderBy) ? { ...options, orderBy: pick(orderBy) as OrderBy } : options,
    placed: (problem) => ({ ...problem, all: { ...problem.all, indices, lines } }),
  };
}
