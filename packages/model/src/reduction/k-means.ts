// Lloyd's algorithm, which gives the new vectors their first places.

import type { TransformedRows } from "@svm/kernels/internal";
import { type Random, range } from "@svm/linalg";
import { Centres, type Vector } from "./centres.js";

const ROUNDS = 4;
/** Rows for each centre, at most. */
const CLUSTER_ROWS = 32;
/**
 * A centre has at most this many times the values of an average row. The mean of many sparse rows would fill in, and
 * then cost as much to store and to run as all of them.
 */
const FILL = 3;

export function kMeans(rows: TransformedRows, count: number, random: Random): Centres {
  const { cols, norms, values } = rows;
  const chosen = random.shuffle(range(norms.length)).subarray(0, CLUSTER_ROWS * count);
  const length = Math.ceil((FILL * values.length) / norms.length);
  const sums = new Float64Array(cols);
  const distances = new Float64Array(count);
  const overall = meanOf(rows, Array.from(chosen), sums, length);
  let vectors = Array.from(chosen.subarray(0, count), (row) => meanOf(rows, [row], sums, length));
  for (let round = 0; round < ROUNDS; round++) {
    const centres = new Centres(vectors, cols);
    const clusters = vectors.map((): number[] => []);
    for (const row of chosen) {
      centres.measure("squaredDistance", rows, row, distances);
      let nearest = 0;
      for (let j = 1; j < count; j++) if (distances[j] < distances[nearest]) nearest = j;
      clusters[nearest].push(row);
    }
    vectors = clusters.map((own) => meanOf(rows, own.length > 0 ? own : [random.integer(norms.length)], sums, length));
  }
  return new Centres(
    vectors.map((vector) => padded(vector, overall, length)),
    cols,
  );
}

/** Only the `length` largest values are kept. `sums` is scratch, and all 0. */
function meanOf(rows: TransformedRows, members: readonly number[], sums: Float64Array, length: number): Vector {
  const used = new Set<number>();
  for (const row of members) {
    for (let at = rows.indptr[row]; at < rows.indptr[row + 1]; at++) {
      if (sums[rows.indices[at]] === 0) used.add(rows.indices[at]);
      sums[rows.indices[at]] += rows.values[at];
    }
  }
  const largest = [...used].sort((a, b) => Math.abs(sums[b]) - Math.abs(sums[a])).slice(0, length);
  const columns = new Int32Array(largest).sort();
  const values = Float64Array.from(columns, (column) => sums[column] / members.length);
  for (const column of used) sums[column] = 0;
  return { columns, values };
}

/** A vector can move only in the columns that it has, so one that has room gets zeros in those of the overall mean. */
function padded({ columns, values }: Vector, overall: Vector, length: number): Vector {
  const entries = new Map(Array.from(columns, (column, k) => [column, values[k]]));
  for (const column of overall.columns) if (entries.size < length && !entries.has(column)) entries.set(column, 0);
  const all = Int32Array.from(entries.keys()).sort();
  return { columns: all, values: Float64Array.from(all, (column) => entries.get(column) as number) };
}
