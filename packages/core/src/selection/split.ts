import { inferTask } from "@svm/features";
import {
  BOOLEAN,
  checkList,
  checkOptions,
  LIST,
  type Matrix,
  numberRule,
  range,
  SvmError,
  toMatrix,
  WHOLE,
} from "@svm/linalg";
import type { Rows } from "../models/input.js";
import type { Label } from "../multiclass/labels.js";
import { assignFolds } from "./folds.js";
import { periodsOf } from "./listed-folds.js";
import { ORDER_BY, type OrderBy, toTimes } from "./times.js";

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

export function selectRows<X extends Rows>(rows: X, chosen: ArrayLike<number>): X {
  return (Array.isArray(rows) ? Array.from(chosen, (row) => rows[row]) : (rows as Matrix).selectRows(chosen)) as X;
}

/** Each of these decides alone which rows are scored. */
export function checkOneSplit({
  folds,
  groups,
  orderBy,
}: Partial<Record<"folds" | "groups" | "orderBy", unknown>>): void {
  const ways = { "listed folds": Array.isArray(folds), groups: groups !== undefined, time: orderBy !== undefined };
  const given = Object.entries(ways).flatMap(([way, isGiven]) => (isGiven ? [way] : []));
  if (given.length > 1)
    throw new SvmError("INVALID_OPTION", `Rows cannot be split both by ${given[0]} and by ${given[1]}. Choose one.`);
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
  checkOneSplit({ groups, orderBy });
  const rows = (Array.isArray(X) ? X : toMatrix(X as Matrix)) as X;
  const count = Array.isArray(rows) ? rows.length : (rows as Matrix).rows;
  checkList("y", y);
  if (y.length !== count) throw new SvmError("SHAPE_MISMATCH", `X has ${count} rows but y has ${y.length} values.`);
  const strata = (stratify ?? inferTask(y) === "classification") ? Array.from(y, String) : undefined;
  const shares = [1 - testSize, testSize];
  const atRandom = (): number[][] => {
    const partOf = assignFolds({ rows: range(count), count, strata, groups, seed }, shares);
    return [0, 1].map((part) => [...partOf.keys()].filter((row) => partOf[row] === part));
  };
  const times = orderBy === undefined ? undefined : toTimes(orderBy, rows, count, () => true);
  const [trainIndices, testIndices] = times
    ? periodsOf(range(count), times, shares).map((period) => [...period])
    : atRandom();
  return {
    XTrain: selectRows(rows, trainIndices),
    XTest: selectRows(rows, testIndices),
    yTrain: trainIndices.map((row) => y[row]),
    yTest: testIndices.map((row) => y[row]),
    trainIndices,
    testIndices,
  };
}
