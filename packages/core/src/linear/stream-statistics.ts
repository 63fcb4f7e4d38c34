// A stream has no duality gap to expose a bad fit, so it keeps statistics that reveal the two usual causes: unscaled
// columns, and rows sorted by class.

import { spreadWarnings } from "@svm/features/internal";
import type { Warning } from "@svm/linalg";
import { describe, forEachRow, type Matrix, range, sum } from "@svm/linalg";
import type { Label } from "@svm/metrics";

export interface StreamStatistics {
  readonly classCounts: Float64Array;
  /** For each column's values that are not zero: their number, and the sums of their offsets from the origin and of those squared. */
  readonly stored: Float64Array;
  readonly sums: Float64Array;
  readonly squares: Float64Array;
  /** The rows in a run of batches that each hold one class: the present run, and the longest. */
  readonly run: number;
  readonly longestRun: number;
  readonly lastCode: number;
}

export function emptyStatistics(classes: number): StreamStatistics {
  const none = new Float64Array(0);
  return {
    classCounts: new Float64Array(classes),
    stored: none,
    sums: none,
    squares: none,
    run: 0,
    longestRun: 0,
    lastCode: 0,
  };
}

export function widened(values: Float64Array, length: number): Float64Array {
  const wider = new Float64Array(length);
  wider.set(values);
  return wider;
}

/** `counted` are the batch's rows that have weight. */
export function addBatch(
  before: StreamStatistics,
  X: Matrix,
  counted: Int32Array,
  codes: Int32Array,
  origin: Float64Array,
): StreamStatistics {
  const classCounts = before.classCounts.slice();
  const [stored, sums, squares] = [before.stored, before.sums, before.squares].map((values) =>
    widened(values, origin.length),
  );
  const visit = (row: number, columns: Int32Array, values: Float64Array): void => {
    classCounts[codes[row]]++;
    for (let k = 0; k < values.length; k++) {
      if (values[k] === 0) continue;
      const offset = values[k] - origin[columns[k]];
      stored[columns[k]]++;
      sums[columns[k]] += offset;
      squares[columns[k]] += offset * offset;
    }
  };
  forEachRow(X, visit, counted);
  const lastCode = codes[counted[0]];
  const carried = lastCode === before.lastCode ? before.run : 0;
  const run = counted.every((row) => codes[row] === lastCode) ? carried + counted.length : 0;
  return { classCounts, stored, sums, squares, run, longestRun: Math.max(before.longestRun, run), lastCode };
}

export function streamWarnings(
  { classCounts, stored, sums, squares, longestRun }: StreamStatistics,
  origin: Float64Array,
  classes: readonly Label[],
): Warning[] {
  const rows = sum(classCounts);
  const deviation = origin.map((centre, j) => {
    const zeros = rows - stored[j];
    const meanSquare = (squares[j] + zeros * centre * centre) / rows;
    const variance = meanSquare - ((sums[j] - zeros * centre) / rows) ** 2;
    return variance > 1e-12 * meanSquare + (4 * Number.EPSILON * centre) ** 2 ? Math.sqrt(variance) : 0;
  });
  const warnings = spreadWarnings({
    columns: range(origin.length),
    deviations: deviation,
    shares: Float64Array.from(stored, (count) => count / rows),
  });
  const unseen = classes.find((_, code) => classCounts[code] === 0);
  // In a shuffled stream, so long a run of even the commonest class would be a rare chance.
  const isSorted = rows * (Math.max(...classCounts) / rows) ** longestRun < 1e-6;
  if (unseen === undefined && !isSorted) return warnings;
  const found = isSorted
    ? `${longestRun} consecutive rows had the same class`
    : `No row had the class ${describe(unseen)}`;
  return [
    ...warnings,
    { code: "UNSHUFFLED_STREAM", message: `${found}, and SGD favours the rows that it saw last. Shuffle the rows.` },
  ];
}
