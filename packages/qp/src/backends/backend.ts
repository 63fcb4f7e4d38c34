// What a back end does for SMO: the passes of a round, over a state that it has laid out in memory of its own choice.
// plain.ts is the reference. Given the same state, every back end's loops give the same bits.

import type { Precision } from "@svm/linalg";
import type { ArraysOf, ThreadPool, WasmHeap, Workspace } from "@svm/linalg/internal";
import type { State, StateShape } from "./state.js";

/** Why `takeSteps` returned, unless it gives the place of a member whose row it needs. */
export const [SOLVED, STEP_LIMIT, UNBOUNDED] = [-1, -2, -3] as const;

export interface SmoLoops {
  /**
   * Returns the worst violation among the active variables. Writes each group's extremes, the worst pair, and how many
   * variables are settled: at a bound, and pushed against it.
   */
  findExtremes(): number;
  /** Takes the settled variables out of the active ones, and lists them in `scratch`. It uses the last extremes. */
  shrink(): void;
  /**
   * Chooses the working set, and loads its values and slopes. It is all the active variables if they fit. Otherwise it is
   * up to `keep` free members of the last set, the worst pair, and the worst violators of each side. A `salt` other than
   * 0 draws at random among those that violate much.
   */
  select(keep: number, salt: number, violation: number, unit: number): void;
  /**
   * Takes pair steps until no segment's slopes violate by more than `tolerance`, or the counter of steps reaches
   * `maxSteps`. A curvature is taken to be at least `floor`. It can be called again to go on.
   */
  takeSteps(tolerance: number, maxSteps: number, unit: number, floor: number): number;
  /** Copies the set's values to `x`, and lists the members that moved, with their changes. */
  finish(): void;
  /** totals[k] = Σⱼ changes[j] · P(moved[j], k), over the set. */
  combineRows(): void;
  /** Adds `totals` to the gradient of the active variables. */
  addTotals(): void;
}

export interface OpenState {
  readonly state: State;
  readonly loops: SmoLoops;
  release(): void;
}

/**
 * The words that describe one problem of a batch: the sizes of its two parts, where its three blocks start in `values`,
 * and where its variables start in the vectors.
 */
export const [FIRST_SIZE, SECOND_SIZE, FIRST_BLOCK, SECOND_BLOCK, CROSS_BLOCK, PLACE, PROBLEM_WORDS] = [
  0, 1, 2, 3, 4, 5, 6,
] as const;

export interface BatchShape {
  readonly precision: Precision;
  readonly problems: number;
  /** Of all the problems together, and of the largest. */
  readonly variables: number;
  readonly largest: number;
  readonly values: number;
}

export type BatchLayout = Record<"header" | "problems" | "steps", readonly ["i32", number]> &
  Record<"costs" | "start" | "x" | "products", readonly ["f64", number]> &
  Record<"values", readonly [Precision, number]>;

/**
 * Many small problems that share blocks of their matrices. Each has two parts, with signs y = −1 and y = +1:
 *
 *     minimise ½xᵀPx − yᵀx   with Σx = 0 and each yᵢxᵢ from 0 to costs[i],   P = [[first, crossᵀ], [cross, second]]
 */
export interface Batch extends ArraysOf<BatchLayout> {
  /**
   * Takes each of `count` problems from its feasible `start` to `x`, and writes Px to `products`. It aims at a violation
   * of `tol` times the range of the products, or `tol` if that is less. It gives up on a problem that takes many steps.
   */
  solve(first: number, count: number, tol: number, pool: ThreadPool | undefined): void;
  release(): void;
}

export interface SmoBackend {
  /** The time of a step, in nanoseconds for each member of the set. */
  readonly stepCost: number;
  /** `heap` is where the matrix would like its blocks to lie. */
  open(shape: StateShape, heap: WasmHeap | undefined): OpenState;
  /** None where the back end has no such loop, or no memory for it. */
  openBatch(shape: BatchShape, heap: WasmHeap | undefined, threads: number): Batch | undefined;
}

/** What a compiled back end needs from this package: workspaces in an ordinary buffer, with their headers written. */
export interface Workspaces {
  state(shape: StateShape, alignedStart: (buffer: ArrayBuffer) => number): Pick<OpenState, "state" | "release">;
  batch(shape: BatchShape, alignedStart: (buffer: ArrayBuffer) => number): Workspace<BatchLayout>;
}
