// Rows that are copies of each other. One that is scored by a model which has seen its copy is merely looked up.

import type { Matrix } from "@svm/linalg";
import { forEachRow, range } from "@svm/linalg";
import { pick } from "@svm/linalg/internal";
import type { Label } from "@svm/metrics";
import { areEqualRows } from "./rows.js";

/** A row that fewer others than this would equal by chance is taken for a copy. */
const BY_CHANCE = 0.1;
/** Copies have one target. Where more of the equal rows differ in theirs, rows repeat by nature. */
const MOST_DIFFERING = 0.2;
/** Fewer different rows are too few to split by. */
const FEWEST_DISTINCT = 20;

/** For each row, the first of which it is a copy, or itself. None if the table has no copies. */
export function findCopies(X: Matrix, y: readonly unknown[]): Int32Array | undefined {
  const firsts = firstEqualRows(X);
  const repeats = range(X.rows).filter((row) => firsts[row] !== row);
  const labels = y.map(String);
  const differing = repeats.filter((row) => labels[row] !== labels[firsts[row]]).length;
  if (repeats.length === 0 || differing > MOST_DIFFERING * repeats.length || X.rows - repeats.length < FEWEST_DISTINCT)
    return undefined;
  const chances = chancesOf(X, labels, Int32Array.from(new Set(pick(firsts, repeats))));
  const originals = firsts.map((first, row) => (X.rows * (chances.get(first) ?? 1) < BY_CHANCE ? first : row));
  return originals.some((first, row) => first !== row) ? originals : undefined;
}

/** A row is looked up by a hash of its values' bits, and then compared. */
function firstEqualRows(X: Matrix): Int32Array {
  const value = new Float64Array(1);
  const bits = new Int32Array(value.buffer);
  const mix = (hash: number, word: number): number => Math.imul(hash ^ (hash >>> 15) ^ word, 0x9e3779b1);
  const seen = new Map<number, number[]>();
  const firsts = new Int32Array(X.rows);
  forEachRow(X, (row, columns, values) => {
    let hash = 0;
    for (let k = 0; k < values.length; k++) {
      value[0] = values[k] + 0;
      hash = mix(mix(mix(hash, columns[k]), bits[0]), bits[1]);
    }
    const alike = seen.get(hash) ?? [];
    firsts[row] = alike.find((other) => areEqualRows(X, other, row)) ?? row;
    if (firsts[row] === row) seen.set(hash, [...alike, row]);
  });
  return firsts;
}

/** For these rows, the chance that another has the same values and target, if the columns were independent. */
function chancesOf(X: Matrix, labels: readonly string[], rows: Int32Array): Map<number, number> {
  const counts = new Map<number, Map<unknown, number>>();
  const cellsOf = (visit: (row: number, column: number, value: unknown) => void, chosen: Int32Array): void =>
    forEachRow(
      X,
      (row, columns, values) => {
        visit(row, -1, labels[row]);
        for (let k = 0; k < values.length; k++) if (values[k] !== 0) visit(row, columns[k], values[k]);
      },
      chosen,
    );
  cellsOf((_row, column, value) => counts.set(column, (counts.get(column) ?? new Map()).set(value, 0)), rows);
  cellsOf((_row, column, value) => {
    const count = counts.get(column)?.get(value);
    if (count !== undefined) counts.get(column)?.set(value, count + 1);
  }, range(X.rows));
  const chances = new Map<number, number>();
  cellsOf(
    (row, column, value) =>
      chances.set(row, ((chances.get(row) ?? 1) * (counts.get(column)?.get(value) ?? 0)) / X.rows),
    rows,
  );
  return chances;
}

/** The groups, with any two that hold copies of one row made one. */
export function joinedGroups(originals: Int32Array, groups: ArrayLike<Label> | undefined): number[] {
  const parents = originals.slice();
  const rootOf = (start: number): number => {
    let row = start;
    while (parents[row] !== row) {
      parents[row] = parents[parents[row]];
      row = parents[row];
    }
    return row;
  };
  const firsts = new Map<Label, number>();
  for (const [row, group] of Array.from(groups ?? []).entries()) {
    if (!firsts.has(group)) firsts.set(group, row);
    parents[rootOf(row)] = rootOf(firsts.get(group) as number);
  }
  return Array.from(parents, (_, row) => rootOf(row));
}
