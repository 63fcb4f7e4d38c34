// Which rows `trainModel` keeps together, and in what order. What it was not told, it finds in the data.

import { toTrainingMatrix } from "@svm/features/internal";
import { SvmError } from "@svm/linalg";
import { findCopies, joinedGroups } from "../folds/copies.js";
import type { Splitting } from "../folds/splitter.js";
import { DEFAULT_FOLDS, Splitter, strataOf } from "../folds/splitter.js";
import type { OrderBy } from "../folds/times.js";
import { timeOrderOf, toTimes } from "../folds/times.js";
import { NOTES } from "./notes.js";
import type { TrainOptions } from "./options.js";
import type { Problem } from "./plan.js";
import type { Subset } from "./subset.js";
import { locating, subsetOf } from "./subset.js";

/** The problem with its rows' times, and with copies of a row in one group. Nothing is sought unless rows are split. */
export function withSplitting(given: Problem, options: TrainOptions, isSplit: boolean): Problem {
  const { group, search } = options;
  const problem = withTimes(given, options, isSplit);
  // The user's own folds say which rows belong together.
  if (Array.isArray(search?.folds)) return problem;
  const originals = isSplit && group !== false && copiesIn(problem, options);
  const groups = originals && joinedGroups(originals, problem.all.groups);
  // Copies that chain nearly all the groups together would leave nothing to split.
  if (!groups || new Set(groups).size < DEFAULT_FOLDS) return problem;
  const note = NOTES.copies(originals.filter((first, row) => first !== row).length);
  return { ...problem, all: { ...problem.all, groups }, notes: [...problem.notes, note] };
}

/** About `count` of the rows, with each class's share. */
export function sampleOf(problem: Problem, rows: Subset, count: number, seed: number | undefined): Subset {
  return rows.y.length <= count ? rows : split(problem, rows, count / rows.y.length, { seed })[1];
}

function withTimes(problem: Problem, options: TrainOptions, isSplit: boolean): Problem {
  const { encoder } = problem;
  const { orderBy, search } = options;
  const notes = [...problem.notes];
  let { times } = problem.all;
  if (orderBy) times = givenTimes(problem, orderBy);
  const found =
    isSplit && orderBy === undefined && encoder && timeOrderOf(problem.all.X, encoder.options, search?.folds);
  if (found) {
    times = Array.from(found.times);
    notes.push(NOTES.time(found.names));
  }
  const timeColumn = found && found.names.length === 1 ? found.names[0] : undefined;
  return { ...problem, all: { ...problem.all, times }, notes, timeColumn };
}

function givenTimes({ all, encoder }: Problem, orderBy: OrderBy): number[] {
  if (typeof orderBy === "string" && !encoder)
    throw new SvmError(
      "INVALID_OPTION",
      "orderBy names a column, and the data is { X, y }. Give it a time for each row.",
    );
  const isUsed = (row: number): boolean => all.y[row] !== null && all.weights?.[row] !== 0;
  return Array.from(locating(all, () => toTimes(orderBy, all.X, all.y.length, isUsed, encoder?.options)));
}

/** Rows are compared as the model sees them, so those that differ only in an identifier are copies too. */
function copiesIn({ all, learnerOf }: Problem, { options }: TrainOptions): Int32Array | undefined {
  if (options?.kernel === "precomputed") return undefined;
  const X = locating(all, () => learnerOf?.(all.X).encoding().transform(all.X) ?? toTrainingMatrix(all.X));
  return X.rows === all.y.length ? findCopies(X, all.y) : undefined;
}

/** The second part has about `share` of the rows: the latest, if the splitting has times. */
export function split({ estimator }: Problem, rows: Subset, share: number, splitting: Splitting): [Subset, Subset] {
  const splitter = new Splitter(splitting, strataOf(estimator().kind, rows.y), new Float64Array(rows.y.length).fill(1));
  const { train, test } = splitter.holdOut(share);
  return [subsetOf(rows, Array.from(train)), subsetOf(rows, Array.from(test))];
}
