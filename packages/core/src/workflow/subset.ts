import type { Rows } from "@svm/features";
import { SvmError } from "@svm/linalg";
import type { Label } from "../multiclass/labels.js";
import { checkFolds } from "../selection/listed-folds.js";
import type { SearchOptions } from "../selection/plan.js";
import { selectRows } from "../selection/split.js";

/** Some or all of the rows that `trainModel` was given. */
export interface Subset {
  readonly X: Rows;
  /** `null` where a row has no target. Sets of labels are passed on under this type too. */
  readonly y: readonly (Label | null)[];
  readonly groups?: readonly Label[];
  readonly weights?: readonly number[];
  readonly times?: readonly number[];
  /** Each row's place in the whole data. Absent if these are all the rows. */
  readonly indices?: readonly number[];
  /** The line of each row of the whole data. */
  readonly lines?: readonly number[];
}

export function subsetOf({ X, y, groups, weights, times, indices, lines }: Subset, chosen: readonly number[]): Subset {
  const pick = <Value>(values: readonly Value[]): Value[] => chosen.map((row) => values[row]);
  return {
    X: selectRows(X, chosen),
    y: pick(y),
    groups: groups && pick(groups),
    weights: weights && pick(weights),
    times: times && pick(times),
    indices: indices ? pick(indices) : chosen,
    lines,
  };
}

/** How to cross-validate on a subset. The user's own folds number the rows of `all`, and lose those that the subset lacks. */
export function foldOptionsFor(rows: Subset, all: Subset, folds: SearchOptions["folds"]): SearchOptions {
  const options = { folds, groups: rows.groups, orderBy: rows.times, sampleWeight: rows.weights };
  if (typeof folds !== "object" || !rows.indices) return options;
  const places = new Map(rows.indices.map((row, place) => [row, place]));
  const within = (indices: Int32Array): number[] => Array.from(indices).flatMap((row) => places.get(row) ?? []);
  const listed = checkFolds(folds, all.y.length).map(({ train, test }) => ({
    train: within(train),
    test: within(test),
  }));
  return { ...options, folds: listed };
}

/** An error about a row of the subset, changed to name its line in the file, or else its row in the whole data. */
export function located({ indices, lines }: Subset, error: unknown): unknown {
  const found = error instanceof SvmError && /^([Xy], (?:row|index)) (\d+)/.exec(error.finding);
  if (!found) return error;
  const row = indices?.[Number(found[2])] ?? Number(found[2]);
  const line = lines?.[row];
  const place = line === undefined ? `${found[1]} ${row}` : `line ${line}`;
  return new SvmError(error.code, place + error.finding.slice(found[0].length), { ...error, row, line });
}
