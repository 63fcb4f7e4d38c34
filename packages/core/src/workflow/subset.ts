import type { Rows } from "@svm/features";
import { SvmError } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { selectRows } from "../folds/rows.js";
import type { Splitting } from "../folds/splitter.js";
import { splittingOfRows } from "../folds/splitter.js";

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

/** How to split a subset. The user's own folds number the rows of `all`. */
export function splittingOf(rows: Subset, all: Subset, folds: Splitting["folds"], seed: number | undefined): Splitting {
  const own = rows.indices ? splittingOfRows({ folds }, rows.indices, all.y.length).folds : folds;
  return { groups: rows.groups, times: rows.times, folds: own, seed };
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

export function locating<Result>(rows: Subset, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw located(rows, error);
  }
}

export async function withLocation<Result>(rows: Subset, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw located(rows, error);
  }
}
