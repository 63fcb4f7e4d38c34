import { largestMagnitude, zeros } from "@svm/linalg";
import { rowViews } from "@svm/linalg/internal";
import type { CheckedQpProblem } from "./problem.js";

/**
 * The solver's own form: minimise ½xᵀPx + qᵀx with lower ≤ (x, Cx) ≤ upper, where C is G on top of A.
 * So constraints are numbered: j < size is the bounds of variable j, and size + i is row i of C.
 */
export interface ScaledProblem {
  readonly size: number;
  readonly P: Float64Array[];
  readonly q: Float64Array;
  readonly C: Float64Array[];
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  /** What 1 is in the caller's units, for each variable and then each row. Powers of two, so scaling is exact. */
  readonly units: Float64Array;
  readonly objectiveUnit: number;
}

const BALANCING_PASSES = 6;
const DUST = 1e-14;

/**
 * Chooses units in which the entries of C and the diagonal of P are near 1, and none is much larger.
 * With `keepsVariables`, only the rows and the objective are scaled.
 */
export function scaleProblem(problem: CheckedQpProblem, keepsVariables: boolean): ScaledProblem {
  const { P, q, G, h, A, b } = problem;
  const size = q.length;
  const rows = [...rowViews(G).map((row, i) => (h[i] === Infinity ? new Float64Array(size) : row)), ...rowViews(A)];
  // |Pᵢⱼ| ≤ √Pᵢᵢ √Pⱼⱼ, so one more row stands for all of P.
  const roots = q.map((_, j) => Math.sqrt(Math.max(P.data[j * size + j], 0)));
  const columnUnits = keepsVariables ? q.map(() => 1) : balanceColumns(logarithms([...rows, roots], q), size);
  const inUnits = (row: Float64Array): Float64Array => row.map((entry, j) => entry * columnUnits[j]);
  const rowUnits = rows.map((row) => unitOf(inUnits(row)));
  const objectiveUnit = largestMagnitude(roots) > 0 ? unitOf(inUnits(roots)) ** 2 : unitOf(inUnits(q));
  const units = Float64Array.from([...columnUnits, ...rowUnits]);

  const scaled = (matrix: Float64Array[], factor: (row: number) => number): Float64Array[] => {
    const result = rowViews(zeros(matrix.length, size));
    result.forEach((row, i) => {
      const [source, rowFactor] = [matrix[i], factor(i)];
      for (let j = 0; j < size; j++) row[j] = source[j] * rowFactor * columnUnits[j];
    });
    return result;
  };
  return {
    size,
    P: scaled(rowViews(P), (j) => columnUnits[j] / objectiveUnit),
    q: inUnits(q).map((entry) => entry / objectiveUnit),
    C: scaled(rows, (i) => 1 / rowUnits[i]),
    lower: Float64Array.from([...problem.lower, ...h.map(() => -Infinity), ...b], (bound, k) => bound / units[k]),
    upper: Float64Array.from([...problem.upper, ...h, ...b], (bound, k) => bound / units[k]),
    units,
    objectiveUnit,
  };
}

function powerOfTwo(exponent: number): number {
  return 2 ** Math.max(-500, Math.min(500, Math.round(exponent)));
}

function unitOf(values: Float64Array): number {
  const largest = largestMagnitude(values);
  return largest === 0 ? 1 : powerOfTwo(Math.log2(largest));
}

/**
 * log₂|entry|, and −Infinity for an entry that should have no say in the units: a zero, or a rounding error that
 * stands for one, such as cos(π/2). That is a far smaller share of its row than its variable has in another row, or in q.
 */
function logarithms(rows: Float64Array[], q: Float64Array): Float64Array[] {
  const shares = [...rows, q].map((row) => {
    const largest = largestMagnitude(row) || 1;
    return row.map((entry) => Math.abs(entry) / largest);
  });
  const least = q.map((_, j) => DUST * shares.reduce((most, row) => Math.max(most, row[j]), 0));
  return shares.slice(0, -1).map((row) => row.map((share, j) => (share > least[j] ? Math.log2(share) : -Infinity)));
}

/**
 * Rows and columns take turns to bring the geometric mean of their nonzero entries to 1, which undoes any choice of
 * units (Curtis and Reid's least-squares scaling). Then each column's largest entry is brought to 1.
 */
function balanceColumns(logs: Float64Array[], size: number): Float64Array {
  const shifts = new Float64Array(size);
  const peaks = new Float64Array(size);
  for (let pass = 0; pass < BALANCING_PASSES; pass++) {
    const [sums, counts] = [new Float64Array(size), new Float64Array(size)];
    peaks.fill(-Infinity);
    for (const row of logs) {
      let sum = 0;
      let count = 0;
      for (let j = 0; j < size; j++) {
        if (row[j] === -Infinity) continue;
        sum += row[j] + shifts[j];
        count++;
      }
      // A row with one entry fits any unit, and so says nothing about it.
      if (count < 2) continue;
      for (let j = 0; j < size; j++) {
        if (row[j] === -Infinity) continue;
        const balanced = row[j] - sum / count;
        sums[j] += balanced;
        counts[j]++;
        peaks[j] = Math.max(peaks[j], balanced);
      }
    }
    for (let j = 0; j < size; j++) if (counts[j] > 0) shifts[j] = -sums[j] / counts[j];
  }
  return peaks.map((peak) => (peak === -Infinity ? 1 : powerOfTwo(-peak)));
}
