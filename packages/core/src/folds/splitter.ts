// The one source of splits: the held-out rows, a search's folds, and the folds for probabilities, thresholds and intervals.

import { nonZeros, Random, range, remedy, SvmError } from "@svm/linalg";
import type { Label, LabelSet } from "@svm/metrics";
import { rarestLabels } from "@svm/metrics/internal";
import type { ModelKind } from "@svm/model/internal";
import type { Fold, Folds } from "./listed.js";
import { checkFolds, foldsFrom, ownFolds, rowsOfFold } from "./listed.js";
import { periodsOf } from "./periods.js";
import type { FoldInput } from "./shuffled.js";
import { assignFolds, checkGroups } from "./shuffled.js";

/** Which rows belong together, and in what order. It is plain data, so a worker can be sent it. */
export interface Splitting {
  /** By row. Those of one group stay on one side of every split. */
  readonly groups?: ArrayLike<Label>;
  /** By row. With these, rows are scored only by a fit on earlier ones. */
  readonly times?: ArrayLike<number>;
  /** A number of folds, or the user's own. */
  readonly folds?: number | readonly Fold[];
  readonly seed?: number;
}

export const DEFAULT_FOLDS = 5;

/** The same for some of `count` rows, numbered anew. The user's own folds lose the other rows. */
export function splittingOfRows(
  { groups, times, folds, seed }: Splitting,
  rows: ArrayLike<number>,
  count: number,
): Splitting {
  const pick = <Value>(values: ArrayLike<Value> | undefined): Value[] | undefined =>
    values && Array.from(rows, (row) => values[row]);
  if (typeof folds !== "object") return { groups: pick(groups), times: pick(times), folds, seed };
  const places = new Map(Array.from(rows, (row, place) => [row, place]));
  const within = (indices: Int32Array): number[] => Array.from(indices).flatMap((row) => places.get(row) ?? []);
  const listed = checkFolds(folds, count).map(({ train, test }) => ({ train: within(train), test: within(test) }));
  return { groups: pick(groups), times: pick(times), folds: listed, seed };
}

/** What each part of a shuffled split gets its share of. */
export function strataOf(kind: ModelKind, y: ArrayLike<unknown>): ArrayLike<Label> | undefined {
  if (kind === "regressor") return undefined;
  return kind === "multi-label" ? rarestLabels(y as ArrayLike<LabelSet>) : (y as ArrayLike<Label>);
}

export class Splitter {
  readonly #splitting: Splitting;
  readonly #weights: Float64Array;
  readonly #input: FoldInput;

  /** A row of weight 0 is in no part. */
  constructor(splitting: Splitting, strata: ArrayLike<Label> | undefined, weights: Float64Array) {
    const { groups, times, folds, seed = 0 } = splitting;
    if (Array.isArray(folds) && (groups || times))
      throw new SvmError(
        "INVALID_OPTION",
        `Rows cannot be split both by listed folds and by ${groups ? "groups" : "time"}. Choose one.`,
      );
    const count = weights.length;
    this.#splitting = splitting;
    this.#weights = weights;
    this.#input = { rows: nonZeros(weights), count, strata, groups: groups && checkGroups(groups, count), seed };
  }

  /** About `share` of the rows to test on: the latest, if they have times. */
  holdOut(share: number): Fold<Int32Array> {
    const { times } = this.#splitting;
    const shares = [1 - share, share];
    if (!times) return rowsOfFold({ foldOf: assignFolds(this.#input, shares) }, 1);
    const [train, test] = periodsOf(this.#input.rows, times, shares);
    return this.#withGroupsApart({ train, test }, 0);
  }

  /** In time, there is one more period than folds. Each fold is tested on one period, and trained on all before it. */
  folds(): Folds {
    const { times, folds = this.#defaultFolds() } = this.#splitting;
    if (typeof folds !== "number") return ownFolds(folds, this.#weights);
    const { rows, count, strata } = this.#input;
    if (!times) return { foldOf: assignFolds(this.#input, equalShares(folds)) };
    const listed = periodsOf(rows, times, equalShares(folds + 1))
      .slice(1)
      .map((test, fold) => {
        const start = test.reduce((earliest, row) => Math.min(earliest, times[row]), Infinity);
        return this.#withGroupsApart({ train: rows.filter((row) => times[row] < start), test }, fold);
      });
    // The earliest periods may have only one class, from which nothing can be learned.
    const hasTwo = ({ train }: Fold<Int32Array>): boolean =>
      !strata || train.some((row) => strata[row] !== strata[train[0]]);
    return foldsFrom(listed.some(hasTwo) ? listed.filter(hasTwo) : listed, count);
  }

  /** Fewer than usual where the groups or the times are too few. */
  #defaultFolds(): number {
    const { groups, times } = this.#splitting;
    const distinct = (values: ArrayLike<Label>): number =>
      new Set(Array.from(this.#input.rows, (row) => values[row])).size;
    let most = DEFAULT_FOLDS;
    if (times) most = distinct(times) - 1;
    else if (groups) most = distinct(groups);
    return Math.max(Math.min(most, DEFAULT_FOLDS), 2);
  }

  /**
   * A group with rows both before and after a cut in time keeps those of one side. A third of such groups are tested on,
   * and another third at each turn.
   */
  #withGroupsApart({ train, test }: Fold<Int32Array>, turn: number): Fold<Int32Array> {
    const { groups, seed } = this.#input;
    if (!groups) return { train, test };
    const earlier = new Set(Array.from(train, (row) => groups[row]));
    const crossing = [...new Set(Array.from(test, (row) => groups[row]))].filter((group) => earlier.has(group));
    const places = new Random(seed).shuffle(range(crossing.length));
    const parts = Math.min(crossing.length, 3);
    // A lone group is tested on, unless it is all that there is to train on.
    const isTested = new Map(
      crossing.map((group, k) => [group, places[k] % parts === turn % parts && earlier.size > 1]),
    );
    const apart = {
      train: train.filter((row) => isTested.get(groups[row]) !== true),
      test: test.filter((row) => isTested.get(groups[row]) !== false),
    };
    if (apart.test.length > 0) return apart;
    throw new SvmError(
      "INVALID_DATA",
      "One group has all the rows of a period and all those before it, so no group is left to test on.",
      [remedy("Split by time alone", "group", false)],
    );
  }
}

function equalShares(parts: number): number[] {
  return new Array<number>(parts).fill(1 / parts);
}
