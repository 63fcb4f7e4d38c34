import { type MatrixLike, SvmError } from "@svm/linalg";
import { describe, POSITIVE } from "@svm/linalg/internal";
import { KernelClassifier } from "../models/classifier.js";
import { toTrainingMatrix } from "../models/input.js";
import { internalsOf } from "../models/kernel-model.js";
import type { Model } from "../models/model.js";
import { encodeLabels, type Label } from "../multiclass/labels.js";
import { rowsByClass } from "../multiclass/pairs.js";
import { poolOf } from "../parallel/pool.js";
import { fitKernelMachines } from "../training/fit.js";
import { now, type SparseCoefficients } from "../training/job.js";
import { Estimator } from "./estimator.js";
import {
  checkFitOptions,
  type FitOptions,
  type KernelEstimatorOptions,
  type KernelSettings,
  settle,
} from "./options.js";

export interface SVCOptions extends KernelEstimatorOptions {
  /** The price of each unit of slack. 1 unless given. */
  readonly C?: number;
}

/** Their pairs number half a million. Far more often, so many labels are the target of a regression. */
const MAX_CLASSES = 1000;

/** The soft-margin classifier. With more than two classes it trains one machine for each pair. */
export class SVC extends Estimator {
  readonly options: Readonly<KernelSettings & { C: number }>;

  constructor(options: SVCOptions = {}) {
    super();
    this.options = settle("SVC", options, { C: 1 }, { C: POSITIVE });
    Object.freeze(this);
  }

  readonly fit = <L extends Label>(X: MatrixLike, y: ArrayLike<L>, options: FitOptions = {}): KernelClassifier<L> => {
    const started = now();
    const checked = checkFitOptions(options);
    const rows = toTrainingMatrix(X);
    const { classes, codes } = encodeLabels(y, rows.rows);
    if (classes.length < 2) {
      throw new SvmError(
        "TOO_FEW_CLASSES",
        `y needs at least 2 classes, got 1: every label is ${describe(classes[0])}.`,
      );
    }
    if (classes.length > MAX_CLASSES) {
      throw new SvmError(
        "TOO_LARGE",
        `y has ${classes.length} classes, over the limit of ${MAX_CLASSES}. Is it a regression target?`,
      );
    }
    const task = {
      classRows: rowsByClass(codes, classes.length),
      weights: new Float64Array(rows.rows).fill(1),
      C: this.options.C,
      warmStarts: checked.warmStart && warmStartsFrom(checked.warmStart, classes),
    };
    const state = fitKernelMachines(rows, task, this.options, checked, started);
    return new KernelClassifier({ ...state, kind: "classifier", classes }, () => poolOf(this.options.threads));
  };
}

function warmStartsFrom(model: Model, classes: readonly Label[]): SparseCoefficients[] {
  const { state } = internalsOf(model, "warmStart");
  if (state.classes.length !== classes.length || state.classes.some((label, k) => label !== classes[k])) {
    throw new SvmError("INVALID_OPTION", "warmStart was fitted on other classes than y has. Leave it out.");
  }
  return state.machines.map(({ support, coef }) => ({ rows: support.map((k) => state.supportIndices[k]), coef }));
}
