// Why two classes have no margin. No hyperplane parts them if their convex hulls share a point.

import type { KernelSource } from "@svm/kernels/internal";
import { remedy, SvmError } from "@svm/linalg";
import { SCALE_FEATURES } from "@svm/linalg/internal";
import type { MachineSample } from "@svm/model/internal";
import type { Formulation } from "../formulations/formulation.js";
import { sharedPoint, type Witness } from "./shared-point.js";
import type { Solved } from "./solve.js";

const SOFTEN = { advice: "Use a finite penalty, which allows slack", option: "C" };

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
  const { members, targets } = sample;
  const firstSeen = new Map<string, number>();
  for (const [k, row] of members.entries()) {
    const key = keyOf(source, row, members);
    const other = firstSeen.get(key) ?? k;
    firstSeen.set(key, other);
    if (targets[other] === targets[k]) continue;
    if (source.kind === "entries" && members.some((j) => source.at(row, j) !== source.at(members[other], j))) continue;
    const witness = { places: Int32Array.of(other, k), weights: Float64Array.of(1, 1) };
    throw notSeparable(sample, witness, "as the two rows are equal");
  }
}

/** The row's values, or where only the kernel's are known, a few of those. */
function keyOf(source: KernelSource, row: number, members: Int32Array): string {
  if (source.kind === "entries") return String([row, ...members.subarray(0, 8)].map((j) => source.at(row, j)));
  const { indptr, indices, values } = source.kind === "built-in" ? source.rows : source.parts[0].rows;
  return `${indices.subarray(indptr[row], indptr[row + 1])} ${values.subarray(indptr[row], indptr[row + 1])}`;
}

/** For a problem whose ‖w‖² came down to rounding, or below zero. */
export function refuseMeetingHulls(
  formulation: Formulation,
  source: KernelSource,
  sample: MachineSample,
  { x, stopReason, isBlurred }: Solved,
): SvmError {
  const witness = formulation.type === "hard-margin" && stopReason === "hulls-meet" && sharedPoint(source, sample, x);
  if (witness) {
    const isLinear = source.kind === "built-in" && source.kernel.type === "linear";
    return notSeparable(sample, witness, isLinear ? "so no hyperplane parts them" : "in the kernel's feature space");
  }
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
  const hasGamma = source.kind === "built-in" && "gamma" in source.kernel;
  return new SvmError("MARGIN_TOO_THIN", "Any gap between the classes' hulls is too thin to resolve in float64.", [
    SOFTEN,
    hasGamma ? remedy("Raise the kernel's coefficient", "gamma") : SCALE_FEATURES,
  ]);
}
