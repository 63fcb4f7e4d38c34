// The memory that SMO's loops work on. It is one workspace, whose header holds its sizes, its counters and then the
// byte offset of each array, in the order of `stateLayout`. assembly/state.ts and @svm/native read the same header.

import type { Precision } from "@svm/linalg";
import type { ArraysOf } from "@svm/linalg/internal";

export interface StateShape {
  readonly precision: Precision;
  readonly variables: number;
  readonly groups: number;
  /** The most variables in a working set. */
  readonly capacity: number;
  readonly matrixLength: number;
}

/** The counters in the header, which follow the five numbers of the shape. */
export const [SET_SIZE, SEGMENTS, RECENT, MOVED, SETTLED, WORST_RISING, WORST_FALLING, STEPS, TURN, IDLE] = [
  5, 6, 7, 8, 9, 10, 11, 12, 13, 14,
] as const;
const OFFSETS = 15;

/** Violators are ranked in this many grades, which needs no sorting. There is a ranking for each side of two groups. */
export const [GRADES, RANKINGS] = [1024, 4] as const;
/** The loops read and write whole vectors, which may reach this far past the end of the set. */
const OVERRUN = 16;

type Entry<Type> = readonly [Type, number];
type StateLayout = Record<IndexArray, Entry<"i32">> &
  Record<Float64Name, Entry<"f64">> &
  Record<SetVector, Entry<Precision>>;
type Float64Name = "x" | "gradient" | "lower" | "upper" | "totals" | "leastRising" | "mostFalling" | "setX" | "changes";
type SetVector = "slopes" | "riseBars" | "fallBars" | "diagonal" | "matrix";
type IndexArray =
  | "header"
  | "active"
  | "activeStarts"
  | "places"
  | "marks"
  | "scratch"
  | "histogram"
  | "set"
  | "segmentStarts"
  | "recent"
  | "rowAt"
  | "moved";

export type State = ArraysOf<StateLayout>;

export function stateLayout({ precision, variables, groups, capacity, matrixLength }: StateShape): StateLayout {
  const byVariable = ["f64", variables] as const;
  const vector = [precision, capacity + OVERRUN] as const;
  return {
    header: ["i32", 64],
    x: byVariable,
    gradient: byVariable,
    lower: byVariable,
    upper: byVariable,
    // A product with P. The entry of the variable `active[k]` is `totals[places[k]]`.
    totals: byVariable,
    places: ["i32", variables],
    // The variables that are not set aside, group after group.
    active: ["i32", variables],
    activeStarts: ["i32", groups + 1],
    leastRising: ["f64", groups],
    mostFalling: ["f64", groups],
    // For `select` and `shrink`. Between calls, every mark is 0.
    marks: ["i32", variables],
    scratch: ["i32", variables],
    histogram: ["i32", 2 * RANKINGS * GRADES],
    // The members of the last set, newest first, and room for as many again.
    recent: ["i32", 2 * capacity],
    // The working set. A segment is its members of one group. From here on, arrays go by place in the set.
    set: ["i32", capacity],
    segmentStarts: ["i32", capacity + 1],
    // Where a member's row of P starts in `matrix`, or −1.
    rowAt: ["i32", capacity],
    moved: ["i32", capacity],
    changes: ["f64", capacity],
    setX: ["f64", capacity],
    slopes: vector,
    // 0 where a member can move that way and Infinity where it cannot, so that the searches need no branch.
    riseBars: vector,
    fallBars: vector,
    diagonal: vector,
    matrix: [precision, matrixLength + OVERRUN],
  };
}

export function writeHeader(state: State, { precision, variables, groups, capacity, matrixLength }: StateShape): void {
  const { header, marks } = state;
  header.fill(0).set([+(precision === "f64"), variables, groups, capacity, matrixLength]);
  header.set(
    Object.values(state)
      .slice(1)
      .map(({ byteOffset }) => byteOffset),
    OFFSETS,
  );
  marks.fill(0);
}
