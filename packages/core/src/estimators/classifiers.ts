import { type MatrixLike, SvmError } from "@svm/linalg";
import { BOOLEAN, describe, gather, POSITIVE_OR_INFINITE, sum } from "@svm/linalg/internal";
import { type Formulation, svcFormulation } from "../formulations/formulation.js";
import { KernelClassifier } from "../models/classifier.js";
import { encodeLabels, type Label } from "../multiclass/labels.js";
import { rowsByClass } from "../multiclass/pairs.js";
import { poolOf } from "../parallel/pool.js";
import { fitKernelMachines } from "../training/fit.js";
import { Estimator } from "./estimator.js";
import { type FitOptions, type KernelEstimatorOptions, type KernelSettings, NU, settle } from "./options.js";
import { checkFitInput, warmStartsFrom } from "./start.js";
import { applyClassWeight, CLASS_WEIGHT, type ClassWeight } from "./weights.js";

interface ClassifierOptions extends KernelEstimatorOptions {
  /** Multiplies the weight of each class's rows. */
  readonly classWeight?: ClassWeight;
  /** Whether to calibrate probabilities, which takes five more fits. `predict` then gives the most probable class. */
  readonly probability?: boolean;
}

export interface SVCOptions extends ClassifierOptions {
  /** The price of each unit of slack. 1 unless given. `Infinity` is a hard margin. */
  readonly C?: number;
}

export interface NuSVCOptions extends ClassifierOptions {
  /** At least this share of rows are support vectors, and at most this share fall short of the margin. 0.5 unless given. */
  readonly nu?: number;
}

type ClassifierSettings = KernelSettings & { readonly classWeight?: ClassWeight; readonly probability: boolean };

const CLASSIFIER_DEFAULTS = { probability: false };
const CLASSIFIER_RULES = { classWeight: CLASS_WEIGHT, probability: BOOLEAN };

/** Their pairs number half a million. Far more often, so many labels are the target of a regression. */
const MAX_CLASSES = 1000;

/** The support vector classifier. With more than two classes it trains one machine for each pair. */
export class SVC extends Estimator {
  readonly options: ClassifierSettings & { readonly C: number };

  constructor(options: SVCOptions = {}) {
    super();
    this.options = settle(
      "SVC",
      options,
      { C: 1, ...CLASSIFIER_DEFAULTS },
      { C: POSITIVE_OR_INFINITE, ...CLASSIFIER_RULES },
    );
    Object.freeze(this);
  }

  readonly fit = <L extends Label>(X: MatrixLike, y: ArrayLike<L>, options: FitOptions = {}): KernelClassifier<L> =>
    fitClassifier(svcFormulation(this.options.C), this.options, X, y, options);
}

/** The classifier with ν, a share of the rows, in place of C. */
export class NuSVC extends Estimator {
  readonly options: ClassifierSettings & { readonly nu: number };

  constructor(options: NuSVCOptions = {}) {
    super();
    this.options = settle("NuSVC", options, { nu: 0.5, ...CLASSIFIER_DEFAULTS }, { nu: NU, ...CLASSIFIER_RULES });
    Object.freeze(this);
  }

  readonly fit = <L extends Label>(X: MatrixLike, y: ArrayLike<L>, options: FitOptions = {}): KernelClassifier<L> =>
    fitClassifier({ type: "nu-svc", nu: this.options.nu }, this.options, X, y, options);
}

function fitClassifier<L extends Label>(
  formulation: Formulation,
  settings: ClassifierSettings,
  X: MatrixLike,
  y: ArrayLike<L>,
  options: FitOptions,
): KernelClassifier<L> {
  const input = checkFitInput(X, options);
  const { classes: labels, codes } = encodeLabels(y, input.X.rows);
  if (labels.length < 2) {
    throw new SvmError(
      "TOO_FEW_CLASSES",
      `y needs at least 2 classes, got 1: every label is ${describe(labels[0])}. For one class, use OneClassSVM.`,
    );
  }
  if (labels.length > MAX_CLASSES) {
    throw new SvmError(
      "TOO_LARGE",
      `y has ${labels.length} classes, over the limit of ${MAX_CLASSES}. For a regression, use SVR.`,
    );
  }
  // A row of weight 0 is as good as dropped, and so is a class of them.
  const weights = applyClassWeight(settings.classWeight, labels, codes, input.sampleWeights);
  const allRows = rowsByClass(
    codes.map((code, row) => (weights[row] > 0 ? code : -1)),
    labels.length,
  );
  const classes = labels.filter((_, code) => allRows[code].length > 0);
  const classRows = allRows.filter((rows) => rows.length > 0);
  if (classes.length < 2) {
    const cause = [options.sampleWeight && "sampleWeight", settings.classWeight && "classWeight"]
      .filter(Boolean)
      .join(" and ");
    const left = classes.length === 0 ? "no class has" : `only one class, ${describe(classes[0])}, has`;
    throw new SvmError("TOO_FEW_CLASSES", `With this ${cause}, ${left} positive weight. At least 2 classes need some.`);
  }
  if (formulation.type === "nu-svc")
    checkNu(
      formulation.nu,
      classes,
      classRows.map((rows) => sum(gather(weights, rows))),
    );

  const warmStarts = warmStartsFrom(options.warmStart, "classifier", classes);
  const task = {
    ...input,
    formulation,
    classRows,
    targets: new Float64Array(0),
    weights,
    warmStarts,
    probability: settings.probability,
  };
  return new KernelClassifier({ ...fitKernelMachines(task, settings, options), kind: "classifier", classes }, () =>
    poolOf(settings.threads),
  );
}

/** Each class of a pair must supply half of ν × their rows. The smallest and the largest class are the hardest pair. */
function checkNu(nu: number, classes: readonly Label[], totals: readonly number[]): void {
  const order = [...totals.keys()].sort((a, b) => totals[a] - totals[b]);
  const [small, large] = [order[0], order[order.length - 1]];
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
