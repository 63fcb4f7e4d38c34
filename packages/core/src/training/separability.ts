// Why two classes have no margin, and the rows that prove it. No hyperplane parts them if their convex hulls share a point.

import { isStationary, type KernelSource, type TransformedRows } from "@svm/kernels/internal";
import { gather, largestMagnitude, range, remedy, SvmError, zeros } from "@svm/linalg";
import { SCALE_FEATURES } from "@svm/linalg/internal";
import { solveQP } from "@svm/qp";
import type { Formulation } from "../formulations/formulation.js";
import type { MachineSample } from "../models/sample.js";
import type { Solved } from "./solve.js";

/** The most rows and columns for which the shared point is sought directly, as a linear program. */
const DIRECT_SIZE = 1000;
const SOFTEN = { advice: "Use a finite penalty, which allows slack", option: "C" };

/** Places in the sample, and weights that add up to 1 in each class. */
interface Witness {
  readonly places: Int32Array;
  readonly weights: Float64Array;
}

function notSeparable({ members, targets }: MachineSample, { places, weights }: Witness, how: string): SvmError {
  const rowsOf = (sign: number): string => {
    const rows = places.filter((k) => targets[k] === sign).map((k) => members[k]);
    return `${rows.length > 1 ? "rows" : "row"} ${rows.subarray(0, 8).join(", ")}${rows.length > 8 ? ` and ${rows.length - 8} more` : ""}`;
  };
  const proof = `the convex hull of ${rowsOf(-1)} meets that of ${rowsOf(1)}, of another class, ${how}`;
  return new SvmError("NOT_SEPARABLE", `The data is not separable by a hard margin: ${proof}.`, {
    remedies: [SOFTEN, remedy("Try another kernel", "kernel")],
    rows: Array.from(places, (k) => members[k]),
    weights: Array.from(weights),
  });
}

/** The shortest proof, and under a distance kernel the only one: the same row in both classes. */
export function refuseSharedRows(source: KernelSource, sample: MachineSample): void {
  if (source.kind === "entries") return;
  const { indptr, indices, values } = source.kind === "built-in" ? source.rows : source.parts[0].rows;
  const firstSeen = new Map<string, number>();
  for (const [k, row] of sample.members.entries()) {
    const key = `${indices.subarray(indptr[row], indptr[row + 1])} ${values.subarray(indptr[row], indptr[row + 1])}`;
    const other = firstSeen.get(key);
    if (other === undefined) firstSeen.set(key, k);
    else if (sample.targets[other] !== sample.targets[k]) {
      throw notSeparable(
        sample,
        { places: Int32Array.of(other, k), weights: Float64Array.of(1, 1) },
        "as the two rows are equal",
      );
    }
  }
}

/** For a problem whose ‖w‖² came down to rounding, or below zero. */
export function refuseMeetingHulls(
  formulation: Formulation,
  source: KernelSource,
  sample: MachineSample,
  { x, objective, stopReason, isBlurred }: Solved,
): SvmError {
  if (isBlurred && stopReason === "hulls-meet") {
    const cause = "The kernel's values differ too little between rows for float64 to find a margin";
    return new SvmError("MARGIN_TOO_THIN", `${cause}, as happens with a column of dates or a very wide kernel.`, [
      SCALE_FEATURES,
    ]);
  }
  if (formulation.type === "nu-svc") {
    const cause = "the classes overlap so much that the optimum has no margin (w = 0, to within rounding)";
    return new SvmError("NU_TOO_SMALL", `nu = ${formulation.nu} is too small: ${cause}.`, [
      remedy("Raise it if it is below its limit", "nu"),
      SCALE_FEATURES,
      remedy("Use C-SVC", "SVC"),
    ]);
  }
  if (stopReason !== "hulls-meet") {
    return new SvmError(
      "INDEFINITE_KERNEL",
      `The kernel is not positive semidefinite here, so no widest margin exists.`,
      [SOFTEN],
    );
  }
  const places = range(x.length).filter((k) => x[k] !== 0);
  const found = { places, weights: gather(x, places).map(Math.abs) };
  if (source.kind !== "built-in" || !(source.kernel.type === "linear" || isStationary(source.kernel))) {
    const distance = Math.sqrt(Math.abs(2 * objective)).toPrecision(1);
    return notSeparable(sample, found, `in the kernel's feature space (to within rounding: ${distance})`);
  }
  // Dot products square the data's condition, and can lose a thin gap. The rows themselves have the last word.
  const witness = source.kernel.type === "linear" ? sharedPoint(source.rows, sample, found) : undefined;
  if (witness) return notSeparable(sample, witness, "so no hyperplane parts them");
  const widen = source.kernel.type === "linear" ? SCALE_FEATURES : remedy("Narrow the kernel", "gamma");
  return new SvmError(
    "MARGIN_TOO_THIN",
    `The classes' hulls don't meet, but the gap is too thin to resolve in float64.`,
    [SOFTEN, widen],
  );
}

/** Weights under which both classes have the same mean in every column, on as few rows as can be found. */
function sharedPoint(rows: TransformedRows, sample: MachineSample, near: Witness): Witness | undefined {
  const candidates = sample.members.length <= DIRECT_SIZE ? range(sample.members.length) : near.places;
  if (candidates.length > DIRECT_SIZE || rows.cols > DIRECT_SIZE)
    return isShared(rows, sample, near, 1e-6) ? near : undefined;
  const size = candidates.length;
  const A = zeros(rows.cols + 2, size);
  for (const [k, place] of candidates.entries()) {
    const [row, sign] = [sample.members[place], sample.targets[place]];
    for (let at = rows.indptr[row]; at < rows.indptr[row + 1]; at++)
      A.data[rows.indices[at] * size + k] = sign * rows.values[at];
    A.data[(rows.cols + (sign > 0 ? 1 : 0)) * size + k] = 1;
  }
  for (let start = 0; start < A.data.length; start += size) {
    const equation = A.data.subarray(start, start + size);
    const largest = largestMagnitude(equation) || 1;
    equation.set(equation.map((value) => value / largest));
  }
  const b = new Float64Array(A.rows).fill(1, rows.cols);
  const none = new Float64Array(size);
  const { status, x } = solveQP({ P: zeros(size, size), q: none, A, b, lower: none });
  if (status === "limit") return isShared(rows, sample, near, 1e-6) ? near : undefined;
  const witness = { places: candidates.filter((_, k) => x[k] > 0), weights: x.filter((weight) => weight > 0) };
  return status === "optimal" && isShared(rows, sample, witness, 1e-11) ? witness : undefined;
}

/** Whether the two means agree in each column, to `tolerance` times its largest value. */
function isShared(
  { cols, indptr, indices, values }: TransformedRows,
  sample: MachineSample,
  witness: Witness,
  tolerance: number,
): boolean {
  const difference = new Float64Array(cols);
  const largest = new Float64Array(cols);
  for (const [k, place] of witness.places.entries()) {
    const row = sample.members[place];
    for (let at = indptr[row]; at < indptr[row + 1]; at++) {
      difference[indices[at]] += sample.targets[place] * witness.weights[k] * values[at];
      largest[indices[at]] = Math.max(largest[indices[at]], Math.abs(values[at]));
    }
  }
  return difference.every((value, column) => Math.abs(value) <= tolerance * largest[column]);
}
