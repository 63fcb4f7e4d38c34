// With the vectors held still, each machine's coefficients are a weighted least-squares fit to the full model's decisions.

import { allocate, range, sum } from "@svm/linalg";
import { addScaled, leadingDot } from "@svm/linalg/internal";
import { rowsByClass } from "../multiclass/pairs.js";
import type { KernelRows } from "./kernel-rows.js";
import type { Groups, Sample } from "./sample.js";

/** f(x) = Σₖ coef[k] K(vector support[k], x) + intercept */
export interface ReducedMachine {
  readonly support: Int32Array;
  readonly coef: Float64Array;
  readonly intercept: number;
}

export interface Problem {
  readonly sample: Sample;
  readonly machinesOf: Groups;
  readonly kernel: KernelRows;
  readonly vectors: number;
  /** Far from every vector the decision is the intercept, so a one-class model keeps its own: such rows stay outliers. */
  readonly keepsIntercept: boolean;
}

/** The sums of products cost rows × vectors² / 2. Past this many, only some of the rows are used. */
const MOST_PRODUCTS = 4e9;
const ROWS_PER_VECTOR = 12;
/** Values in the groups' Gram matrices. With more, each machine sums its own small one. */
const MOST_KEPT = 2 ** 25;
/** Rows that are summed at one time, so that they stay in the cache. */
const BLOCK_ROWS = 256;

/** A group's rows, each times the root of its weight: a column of kernel values for each vector, and last one for 1. */
interface Design {
  readonly rows: Int32Array;
  readonly columns: readonly Float64Array[];
}

export function designsOf({ sample, machinesOf, kernel, vectors }: Problem): Design[] {
  // The sample is in random order.
  const most = Math.max(ROWS_PER_VECTOR * vectors, (2 * MOST_PRODUCTS) / vectors ** 2);
  return rowsByClass(sample.groups.subarray(0, most), machinesOf.length).map((rows) => {
    const all = allocate((vectors + 1) * rows.length, `A kernel matrix of ${rows.length}×${vectors} values`);
    for (const [k, row] of rows.entries()) {
      const values = kernel.values(sample.rows, row);
      const root = Math.sqrt(sample.weights[row]);
      for (let j = 0; j < vectors; j++) all[j * rows.length + k] = root * values[j];
      all[vectors * rows.length + k] = root;
    }
    const columns = Array.from(range(vectors + 1), (j) => all.subarray(j * rows.length, (j + 1) * rows.length));
    return { rows, columns };
  });
}

/** For each machine, its groups, and its place among each one's machines. */
function placesOf(machinesOf: Groups): { group: number; place: number }[][] {
  const places: { group: number; place: number }[][] = [];
  for (const [group, machines] of machinesOf.entries()) {
    for (const [place, machine] of machines.entries()) {
      places[machine] ??= [];
      places[machine].push({ group, place });
    }
  }
  return places;
}

/** For each machine, at most `limits` of the vectors: those that are most like the rows of one of its classes. */
export function chooseSupport(problem: Problem, designs: readonly Design[], limits: readonly number[]): Int32Array[] {
  const all = range(problem.vectors);
  const likeness = designs.map(({ columns }) => {
    const total = sum(columns[problem.vectors]);
    return columns.map((column) => (total > 0 ? sum(column) / total : -Infinity));
  });
  const ranked = likeness.map((own) => all.toSorted((a, b) => own[b] - own[a] || 0));
  return placesOf(problem.machinesOf).map((places, machine) => {
    if (limits[machine] >= all.length) return all;
    const chosen = new Set<number>();
    for (let k = 0; chosen.size < limits[machine]; k++)
      chosen.add(ranked[places[k % places.length].group][Math.floor(k / places.length)]);
    return Int32Array.from(chosen).sort();
  });
}

/** The lower triangle of AᵀA, row after row. */
function gramOf(columns: readonly Float64Array[]): Float64Array[] {
  const gram = columns.map((_, i) => new Float64Array(i + 1));
  for (let first = 0; first < columns[0].length; first += BLOCK_ROWS) {
    const block = first === 0 ? columns : columns.map((column) => column.subarray(first));
    const length = Math.min(block[0].length, BLOCK_ROWS);
    for (let i = 0; i < block.length; i++)
      for (let j = 0; j <= i; j++) gram[i][j] += leadingDot(block[i], block[j], length);
  }
  return gram;
}

/**
 * `ridge`, as a share of the columns' mean square, holds the coefficients near those that the machines have. There may be
 * very many machines, so they all work in the same arrays.
 */
export function refit(
  { sample, machinesOf, vectors, keepsIntercept }: Problem,
  designs: readonly Design[],
  machines: readonly ReducedMachine[],
  ridge: number,
): ReducedMachine[] {
  const kept = designs.length * vectors ** 2 <= MOST_KEPT ? designs.map(({ columns }) => gramOf(columns)) : undefined;
  const errors = new Float64Array(sample.targets.length);
  const factor = Array.from(range(vectors + 1), (i) => new Float64Array(i + 1));
  return placesOf(machinesOf).map((places, index) => {
    const { support, coef, intercept } = machines[index];
    const unknowns = keepsIntercept ? Array.from(support) : [...support, vectors];
    // The machines of a multi-label model have the same rows, and mostly the same vectors.
    if (designs.length > 1 || support !== machines[index - 1]?.support) {
      for (let k = 0; k < unknowns.length; k++) factor[k].fill(0);
      for (const { group } of places) addGram(factor, unknowns, designs[group], kept?.[group]);
      factorise(factor, unknowns.length, support.length, ridge);
    }
    const step = new Float64Array(unknowns.length);
    for (const { group, place } of places) {
      const { rows, columns } = designs[group];
      for (let k = 0; k < rows.length; k++)
        errors[k] = columns[vectors][k] * (sample.targets[rows[k]][place] - intercept);
      for (let k = 0; k < coef.length; k++) addScaled(errors, -coef[k], columns[support[k]], rows.length);
      for (let k = 0; k < step.length; k++) step[k] += leadingDot(columns[unknowns[k]], errors, rows.length);
    }
    solveFactored(factor, step);
    addScaled(step, 1, coef, coef.length);
    return { support, coef: step.subarray(0, coef.length), intercept: intercept + (step[coef.length] ?? 0) };
  });
}

/** Adds the lower triangle of AᵀA for the chosen columns of A. `known` is that of all its columns. */
function addGram(gram: Float64Array[], chosen: number[], { columns }: Design, known?: Float64Array[]): void {
  const own = known ?? gramOf(chosen.map((j) => columns[j]));
  for (let k = 0; k < chosen.length; k++) {
    const products = own[known ? chosen[k] : k];
    for (let l = 0; l <= k; l++) gram[k][l] += products[known ? chosen[l] : l];
  }
}

/** Cholesky's factor of the first `size` rows, in place. A row after the first `count` is the intercept's, with its own scale. */
function factorise(gram: Float64Array[], size: number, count: number, ridge: number): void {
  let mean = 0;
  for (let k = 0; k < count; k++) mean += gram[k][k] / count;
  for (let k = 0; k < size; k++) {
    const row = gram[k];
    for (let l = 0; l < k; l++) row[l] = (row[l] - leadingDot(gram[l], row, l)) / gram[l][l];
    const diagonal = row[k] + (k < count ? ridge * mean : 1e-9 * row[k]) || 1;
    row[k] = Math.sqrt(diagonal - leadingDot(row, row, k));
  }
}

/** Overwrites b with (LLᵀ)⁻¹b. */
function solveFactored(L: readonly Float64Array[], b: Float64Array): void {
  for (let k = 0; k < b.length; k++) b[k] = (b[k] - leadingDot(L[k], b, k)) / L[k][k];
  for (let k = b.length - 1; k >= 0; k--) {
    b[k] /= L[k][k];
    addScaled(b, -b[k], L[k], k);
  }
}
