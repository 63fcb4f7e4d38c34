// The model format. docs/model-format.md describes it, and formats/load.ts reads it.

import { CsrMatrix } from "@svm/linalg";
import { copyData } from "@svm/linalg/internal";
import { fingerprint } from "./custom-kernel.js";
import type { FittedKernelMachine, Hyperplane, Machine } from "./machine.js";
import type { Report } from "./report.js";
import { type AnyState, isImported, isLinear } from "./state.js";

export const FORMAT = "svm-model";
/** The newest. A model is written in the lowest that can hold it. */
export const VERSION = 4;

/** Plain JSON. Only `loadModel` needs to know the rest of its fields. */
export interface SavedModel {
  readonly format: typeof FORMAT;
  readonly version: number;
  readonly [field: string]: unknown;
}

/** The format has the same fields for every type of state. Those that a state lacks are written as null or empty. */
export function saveModel(state: AnyState): SavedModel {
  const { kind, columns, zeroBased } = state;
  const supportIndices = "supportIndices" in state ? state.supportIndices : [];
  const vectors = supportIndices.length;
  const threshold = kind === "classifier" ? state.threshold : undefined;
  const intervals = kind === "regressor" ? state.intervals : undefined;
  // An older reader would certify an L1 model against the wrong problem.
  const isNew = kind === "multi-label" || (isLinear(state) && "penalty" in state.form);
  return {
    format: FORMAT,
    // An older reader would ignore a threshold, and predict otherwise. Without its intervals, a model predicts the same.
    version: Math.max("onnx" in state ? 4 : threshold || isNew ? 3 : 1, ...state.steps.map((step) => step.version)),
    kind,
    ...("classes" in state && { classes: [...state.classes] }),
    ...(threshold && { threshold: { ...threshold } }),
    ...(intervals && {
      intervals: {
        difficulty: intervals.difficulty && saveModel(intervals.difficulty),
        cuts: Array.from(intervals.cuts),
        scores: intervals.scores.map((scores) => Array.from(scores)),
      },
    }),
    ...("libsvm" in state && { libsvm: copyData(state.libsvm) }),
    ...("onnx" in state && { onnx: { ...state.onnx } }),
    columns,
    trainingRows: state.trainingRows,
    zeroBased,
    kernel:
      "supportVectors" in state && state.kernel.type === "function"
        ? { type: "function", fingerprint: Array.from(fingerprint(state.kernel.evaluate, state.supportVectors)) }
        : copyData(state.kernel),
    linear: isLinear(state)
      ? { ...state.form, columns: Array.from(state.form.columns), hasDual: state.type === "linear-dual" }
      : null,
    precision: "precision" in state ? state.precision : "f64",
    report: isImported(state) ? null : saveReport(state.report),
    steps: state.steps.map((step) => step.toJSON()),
    machines: state.machines.map(saveMachine),
    // An older reader predicts the same without it, and refuses to certify on rows that are not the support vectors.
    ...("lacksRows" in state && state.lacksRows && { lacksRows: true }),
    rowWeights: "rowWeights" in state && state.rowWeights ? Array.from(state.rowWeights) : null,
    supportIndices: Array.from(supportIndices),
    supportVectors: ("supportVectors" in state
      ? state.supportVectors
      : new CsrMatrix(vectors, columns, new Int32Array(vectors + 1), [], [])
    ).toJSON(),
  };
}

function saveMachine(machine: Machine & Partial<FittedKernelMachine & Hyperplane>): Record<string, unknown> {
  const { support = [], coef = [], weights, intercept, C = null, epsilon = null, total = 0, sigmoid, report } = machine;
  return {
    support: Array.from(support),
    dualCoef: Array.from(coef),
    weights: weights ? Array.from(weights) : null,
    intercept,
    C: C === Infinity ? "Infinity" : C,
    epsilon,
    total,
    normSquared: machine.normSquared,
    sigmoid: sigmoid && { ...sigmoid },
    report: report ? saveReport(report) : null,
  };
}

function saveReport({ warnings, ...figures }: Report): Report {
  return { ...figures, warnings: copyData(warnings) };
}
