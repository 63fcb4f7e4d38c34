import type { Rows } from "@svm/features";
import { inferTask } from "@svm/features";
import { BOOLEAN, checkList, checkOptions, LIST, numberRule, SvmError, WHOLE } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { checkedRows, rowCount, selectRows } from "../folds/rows.js";
import { Splitter } from "../folds/splitter.js";
import type { OrderBy } from "../folds/times.js";
import { ORDER_BY, toTimes } from "../folds/times.js";

/** For `trainTestSplit`. */
export interface SplitOptions {
  /** The share of rows to hold out. 0.25 unless given. */
  readonly testSize?: number;
  /** Whether both parts get their share of each class. Unless given, they do if `y` looks like classes. */
  readonly stratify?: boolean;
  /** A name for each row. Rows of one group stay together. */
  readonly groups?: ArrayLike<Label>;
  /** With the rows' times, the latest rows are held out, and none is chosen at random. */
  readonly orderBy?: OrderBy;
  /** 0 unless given. */
  readonly seed?: number;
}

/** Rows keep their order and their form. */
export interface Split<X extends Rows, Y> {
  readonly XTrain: X;
  readonly XTest: X;
  readonly yTrain: Y[];
  readonly yTest: Y[];
  readonly trainIndices: number[];
  readonly testIndices: number[];
}

/** Sets some rows aside, to score a model on data that it has not seen. */
export function trainTestSplit<X extends Rows, Y extends Label | readonly Label[] | null | undefined>(
  X: X,
  y: ArrayLike<Y>,
  options: SplitOptions = {},
): Split<X, Y> {
  const rules = {
    testSize: numberRule("a share above 0 and below 1", (share) => share > 0 && share < 1),
    stratify: BOOLEAN,
    groups: LIST,
    orderBy: ORDER_BY,
    seed: WHOLE,
  };
  const { testSize = 0.25, stratify, groups, orderBy, seed = 0 } = checkOptions("trainTestSplit", options, rules);
  const rows = checkedRows(X);
  const count = rowCount(rows);
  checkList("y", y);
  if (y.length !== count) throw new SvmError("SHAPE_MISMATCH", `X has ${count} rows but y has ${y.length} values.`);
  const strata = (stratify ?? inferTask(y) === "classification") ? Array.from(y, String) : undefined;
  const times = orderBy === undefined ? undefined : toTimes(orderBy, rows, count, () => true);
  const { train, test } = new Splitter({ groups, times, seed }, strata, new Float64Array(count).fill(1)).holdOut(
    testSize,
  );
  const trainIndices = Array.from(train);
  const testIndices = Array.from(test);
  return {
    XTrain: selectRows(rows, trainIndices),
    XTest: selectRows(rows, testIndices),
    yTrain: trainIndices.map((row) => y[row]),
    yTest: testIndices.map((row) => y[row]),
    trainIndices,
    testIndices,
  };
}
