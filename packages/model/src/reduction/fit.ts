// A reduced set (Burges, 1996): a few new vectors zⱼ with Σ βⱼ K(zⱼ, x) + b near the full model's decision on the data.
// They start as k-means centres of the support vectors, are moved by gradient descent, and end with a least-squares fit.

import type { Kernel } from "@svm/kernels";
import { builtInParts, ColumnTransform, isStationary } from "@svm/kernels/internal";
import { CsrMatrix, type Matrix, type Random, toDense } from "@svm/linalg";
import type { Decider } from "../decisions/decisions.js";
import type { KernelState, ModelState } from "../state/state.js";
import type { Centres, Vector } from "./centres.js";
import { descend, lossOn, usualSteps } from "./descent.js";
import { kMeans } from "./k-means.js";
import { kernelRows } from "./kernel-rows.js";
import { chooseSupport, designsOf, type Problem, type ReducedMachine, refit } from "./least-squares.js";
import { groupsOf, labelSample, mixedRows, mostRows, toCsr } from "./sample.js";

export type Reducible = ModelState & KernelState & { readonly kernel: Kernel };

export interface ReducedSet {
  readonly vectors: Matrix;
  readonly machines: readonly ReducedMachine[];
  readonly iterations: number;
}

export interface Task {
  readonly state: Reducible;
  readonly decide: Decider;
  /** The rows to learn from, as the kernel sees them. */
  readonly rows: readonly Vector[];
  readonly vectors: number;
  readonly iterations: number | undefined;
  readonly random: Random;
}

/** Mixed rows are a share of the others, and make the sample up to a least size. */
const MIXED_SHARE = 0.1;
const FEWEST_ROWS = 12_000;
/** Rows that choose between the results of the stages. */
const CHECKED_ROWS = 1000;
/** Large coefficients that cancel would make the descent unsteady, so the first fit keeps them smaller. */
const FIRST_RIDGE = 2e-4;
const LAST_RIDGE = 1e-7;
/** With 110 rows for each pair of 200 classes, the descent took half the time and gained nothing. With 285 it gained. */
const FEWEST_ROWS_OF_PAIR = 200;

export function fitReducedSet({ state, decide, rows, vectors, iterations, random }: Task): ReducedSet {
  const parts = builtInParts(state.kernel);
  const transform = new ColumnTransform(parts[0], state.supportVectors, parts.every(isStationary));
  const machinesOf = groupsOf(state);
  const fewest = Math.min(FEWEST_ROWS, mostRows(state.supportVectors));
  const mixed = mixedRows(rows, Math.ceil(Math.max(MIXED_SHARE * rows.length, fewest - rows.length)), random);
  const all = random.shuffle([...rows, ...mixed]);
  const cols = rows.reduce((most, { columns }) => Math.max(most, (columns.at(-1) ?? 0) + 1), state.supportVectors.cols);
  const [checked, sample] = [all.slice(0, CHECKED_ROWS), all.slice(CHECKED_ROWS)].map((some) =>
    labelSample(state, decide, toCsr(some, cols), transform, machinesOf),
  );
  const centres = kMeans(transform.apply(state.supportVectors), vectors, random);
  const kernel = kernelRows(state.kernel, centres);
  const problem: Problem = { sample, machinesOf, kernel, vectors, keepsIntercept: state.kind === "one-class" };

  let best: (ReducedSet & { loss: number }) | undefined;
  const consider = (machines: readonly ReducedMachine[], steps: number): void => {
    const loss = lossOn(checked, problem, machines);
    if (!best || loss < best.loss)
      best = { vectors: toMatrix(centres, transform, state.supportVectors), machines, iterations: steps, loss };
  };
  const start = firstFit(problem, state);
  consider(start, 0);
  if (iterations === undefined && hasTooFewRows(problem)) return best as ReducedSet;
  const steps = iterations ?? usualSteps(problem, centres, start);
  const moved = descend(problem, centres, start, steps, random);
  consider(moved, steps);
  consider(refit(problem, designsOf(problem), moved, LAST_RIDGE), steps);
  return best as ReducedSet;
}

function hasTooFewRows({ sample, machinesOf }: Problem): boolean {
  return (2 * sample.targets.length) / machinesOf.length < FEWEST_ROWS_OF_PAIR;
}

/** No machine gets more vectors than it had. */
function firstFit(problem: Problem, { machines }: Reducible): ReducedMachine[] {
  const designs = designsOf(problem);
  const limits = Array.from(machines, ({ support }) => support.length);
  const empty = chooseSupport(problem, designs, limits).map((support, index) => ({
    support,
    coef: new Float64Array(support.length),
    intercept: machines.fields.intercept[index],
  }));
  return refit(problem, designs, empty, FIRST_RIDGE);
}

/** Back in the model's own coordinates, and dense if `like` is. */
function toMatrix(centres: Centres, { index, origin, shifted }: ColumnTransform, like: Matrix): Matrix {
  const rows = centres.toVectors().map(({ columns, values }) => {
    const entries = new Map(Array.from(shifted, (position) => [position, origin[position]]));
    for (const [k, position] of columns.entries()) entries.set(position, origin[position] + values[k]);
    const used = Int32Array.from(entries.keys()).sort();
    return {
      columns: used.map((position) => index.columns[position]),
      values: Float64Array.from(used, (position) => entries.get(position) as number),
    };
  });
  const matrix = toCsr(rows, like.cols);
  return like instanceof CsrMatrix ? matrix : toDense(matrix);
}
