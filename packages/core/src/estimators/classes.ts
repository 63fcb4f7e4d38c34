import { describe, gather, remedy, SvmError, sum } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { encodeLabels } from "@svm/metrics/internal";
import { rowsByClass } from "@svm/model/internal";
import type { ClassWeight } from "../training/class-weights.js";
import { applyClassWeight } from "../training/class-weights.js";
import type { FitInput } from "../training/options.js";

/** This many classes have two million pairs. More labels than this usually mean a regression. */
const MAX_CLASSES = 2000;

export interface WeightedClasses<L extends Label> {
  readonly classes: L[];
  /** The rows of each class, rising. */
  readonly classRows: Int32Array[];
  readonly weights: Float64Array;
}

export function checkClassCount(labels: readonly Label[], name: string = "y"): void {
  if (labels.length < 2) {
    const found = labels.length === 0 ? "none" : `1: every label is ${describe(labels[0])}`;
    throw new SvmError("TOO_FEW_CLASSES", `${name} needs at least 2 classes, got ${found}.`, [
      remedy("For one class, use a one-class SVM", "OneClassSVM"),
    ]);
  }
  if (labels.length > MAX_CLASSES) {
    throw new SvmError(
      "TOO_LARGE",
      `${name} has ${labels.length} classes, over the limit of ${MAX_CLASSES}. For a regression, use SVR.`,
    );
  }
}

/** A row of weight 0 is left out, and so is a class whose rows all have weight 0. */
export function weighClasses<L extends Label>(
  { X, sampleWeights }: FitInput,
  y: ArrayLike<L>,
  classWeight: ClassWeight | undefined,
): WeightedClasses<L> {
  const { classes: labels, codes } = encodeLabels(y, X.rows);
  checkClassCount(labels);
  const weights = applyClassWeight(classWeight, labels, codes, sampleWeights);
  const allRows = rowsByClass(
    weights.includes(0) ? codes.map((code, row) => (weights[row] > 0 ? code : -1)) : codes,
    labels.length,
  );
  const classes = labels.filter((_, code) => allRows[code].length > 0);
  if (classes.length >= 2) return { classes, classRows: allRows.filter((rows) => rows.length > 0), weights };
  const cause = [sampleWeights.includes(0) && "sampleWeight", classWeight && "classWeight"]
    .filter(Boolean)
    .join(" and ");
  const left = classes.length === 0 ? "no class has" : `only one class, ${describe(classes[0])}, has`;
  throw new SvmError("TOO_FEW_CLASSES", `With this ${cause}, ${left} positive weight. At least 2 classes need some.`);
}

/** Each class of a pair must supply half of ν × their rows. The smallest and the largest class are the hardest pair. */
export function checkNu(nu: number, { classes, classRows, weights }: WeightedClasses<Label>): void {
  const totals = classRows.map((rows) => sum(gather(weights, rows)));
  const order = [...totals.keys()].sort((a, b) => totals[a] - totals[b]);
  const small = order[0];
  const large = order[order.length - 1];
  const limit = (2 * totals[small]) / (totals[small] + totals[large]);
  if (nu <= limit * (1 + 1e-12)) return;
  const [a, b] = [small, large].map(
    (code) => `${describe(classes[code])} (weight ${Number(totals[code].toPrecision(6))})`,
  );
  const largest =
    Number(limit.toPrecision(4)) <= limit ? Number(limit.toPrecision(4)) : Number((limit * (1 - 5e-4)).toPrecision(4));
  throw new SvmError(
    "NU_INFEASIBLE",
    `nu = ${nu} is infeasible for the classes ${a} and ${b}. The largest feasible nu is ${largest}.`,
  );
}
