// The rows on which a reduced set learns to imitate the full model, with that model's decisions as their targets.

import { type ColumnTransform, rowShapeOf, type TransformedRows } from "@svm/kernels/internal";
import { CsrMatrix, forEachRow, gather, type Matrix, type Random, range } from "@svm/linalg";
import type { Decider } from "../decisions/decisions.js";
import { countVotes, firstLargest, pairAt } from "../multiclass/pairs.js";
import type { ModelState } from "../state/state.js";
import type { Vector } from "./centres.js";

/** A row matters only to some machines: with a machine for each pair of classes, those of the class that it gets. */
export type Groups = readonly (readonly number[])[];

export interface Sample {
  readonly rows: TransformedRows;
  readonly groups: Int32Array;
  /** For each row, the decisions of its group's machines. */
  readonly targets: readonly Float64Array[];
  readonly weights: Float64Array;
}

/** Decisions held at one time. */
const BATCH_DECISIONS = 2 ** 20;
/** At 1 the two sides of a boundary would weigh the same, and the rare one would grow. At this power it keeps its size. */
const RARE_POWER = 1 / 4;

/** The most rows of one source: `X`, the support vectors or their mixtures. Long rows are fewer, to bound the memory. */
export function mostRows(X: Matrix): number {
  return Math.min(Math.max(Math.floor(2 ** 23 / rowShapeOf(X).rowLength), 2000), 40_000);
}

export function groupsOf(state: ModelState): Groups {
  if (state.kind !== "classifier" || state.classes.length <= 2) return [Array.from(range(state.machines.length))];
  const groups = state.classes.map((): number[] => []);
  for (const index of range(state.machines.length))
    for (const code of pairAt(index, groups.length)) groups[code].push(index);
  return groups;
}

export function rowsOf(X: Matrix, chosen?: Int32Array): Vector[] {
  const rows: Vector[] = [];
  forEachRow(X, (_row, columns, values) => void rows.push({ columns, values }), chosen);
  return rows;
}

/** A point on the way from a to b. The full model labels it for free, and it keeps the vectors from fitting only the rows. */
function between(a: Vector, b: Vector, share: number): Vector {
  const columns: number[] = [];
  const values: number[] = [];
  for (let i = 0, j = 0; i < a.columns.length || j < b.columns.length; ) {
    const column = Math.min(a.columns[i] ?? Infinity, b.columns[j] ?? Infinity);
    const from = a.columns[i] === column ? a.values[i++] : 0;
    const to = b.columns[j] === column ? b.values[j++] : 0;
    columns.push(column);
    values.push(from + share * (to - from));
  }
  return { columns: new Int32Array(columns), values: new Float64Array(values) };
}

export function mixedRows(rows: readonly Vector[], count: number, random: Random): Vector[] {
  const any = (): Vector => rows[random.integer(rows.length)];
  return Array.from({ length: count }, () => between(any(), any(), random.uniform() / 2));
}

export function toCsr(rows: readonly Vector[], cols: number): CsrMatrix {
  const indptr = new Int32Array(rows.length + 1);
  for (const [k, { values }] of rows.entries()) indptr[k + 1] = indptr[k] + values.length;
  const indices = new Int32Array(indptr[rows.length]);
  const all = new Float64Array(indices.length);
  for (const [k, { columns, values }] of rows.entries()) {
    indices.set(columns, indptr[k]);
    all.set(values, indptr[k]);
  }
  return new CsrMatrix(rows.length, cols, indptr, indices, all);
}

export function labelSample(
  state: ModelState,
  decide: Decider,
  X: Matrix,
  transform: ColumnTransform,
  machinesOf: Groups,
): Sample {
  const count = state.machines.length;
  const groups = new Int32Array(X.rows);
  const targets: Float64Array[] = [];
  const all = range(X.rows);
  const batchSize = Math.ceil(BATCH_DECISIONS / count);
  for (let first = 0; first < X.rows; first += batchSize) {
    const decisions = decide(X.selectRows(all.subarray(first, first + batchSize)));
    for (let at = 0; at < decisions.length; at += count) {
      const own = decisions.subarray(at, at + count);
      const group = machinesOf.length > 1 ? firstLargest(countVotes(own, machinesOf.length)) : 0;
      groups[targets.length] = group;
      targets.push(machinesOf.length > 1 ? gather(own, machinesOf[group]) : own);
    }
  }
  return { rows: transform.apply(X), groups, targets, weights: weightsOf(state, targets) };
}

/** An error changes a label only near a boundary, so a row counts for less the further it is from one. */
function weightsOf(state: ModelState, targets: readonly Float64Array[]): Float64Array {
  if (state.kind === "regressor") return new Float64Array(targets.length).fill(1);
  const boundary = state.kind === "classifier" ? (state.threshold?.decision ?? 0) : 0;
  const distances = new Float64Array(
    targets.map((own) => own.reduce((least, f) => Math.min(least, Math.abs(f - boundary)), Infinity)),
  );
  const usual = distances.toSorted()[distances.length >> 1];
  const weights = distances.map((distance) => (usual > 0 ? 1 / (1 + (distance / usual) ** 2) : 1));
  if (state.machines.length > 1) return weights;
  // Errors would otherwise all lean to the side that has more rows, and a rare class would shrink.
  const sides = targets.map(([f]) => +(f > boundary));
  const totals = [0, 0];
  for (const [row, side] of sides.entries()) totals[side] += weights[row];
  return weights.map((weight, row) => weight * (Math.max(...totals) / totals[sides[row]]) ** RARE_POWER);
}
