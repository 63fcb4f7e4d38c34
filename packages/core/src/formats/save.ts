// The model format. docs/model-format.md describes it, and load.ts is the other side.

import { CsrMatrix, type Matrix } from "@svm/linalg";
import { fingerprint } from "../models/custom-kernel.js";
import type { Report } from "../models/report.js";
import type { ModelState } from "../models/state.js";

export const FORMAT = "svm-model";
/** The newest. A model is written in the lowest that can hold it. */
export const VERSION = 2;

/** Plain JSON. Only `loadModel` needs to know the rest of its fields. */
export interface SavedModel {
  readonly format: typeof FORMAT;
  readonly version: number;
  readonly [field: string]: unknown;
}

/** `own` holds the fields of one kind of model. */
export function saveModel(state: ModelState, own: Readonly<Record<string, unknown>>): SavedModel {
  const { columns, trainingRows, zeroBased, kernel, precision, libsvm } = state;
  const saveReport = ({ warnings, ...figures }: Report): Report | null =>
    libsvm ? null : { ...figures, warnings: structuredClone(warnings) };
  return {
    format: FORMAT,
    version: Math.max(1, ...state.steps.map((step) => step.version)),
    ...own,
    ...(libsvm && { libsvm: structuredClone(libsvm) }),
    columns,
    trainingRows,
    zeroBased,
    kernel:
      kernel.type === "function"
        ? { type: kernel.type, fingerprint: Array.from(fingerprint(kernel.evaluate, state.supportVectors)) }
        : structuredClone(kernel),
    linear: state.linear && { ...state.linear, columns: Array.from(state.linear.columns) },
    precision,
    report: saveReport(state.report),
    steps: state.steps.map((step) => step.toJSON()),
    machines: state.machines.map(
      ({ support, coef, weights, intercept, C, epsilon, total, normSquared, sigmoid, report }) => ({
        support: Array.from(support),
        dualCoef: Array.from(coef),
        weights: weights && Array.from(weights),
        intercept,
        C: libsvm ? null : C === Infinity ? "Infinity" : C,
        epsilon: libsvm ? null : epsilon,
        total,
        normSquared,
        sigmoid: sigmoid && { ...sigmoid },
        report: saveReport(report),
      }),
    ),
    rowWeights: state.rowWeights && Array.from(state.rowWeights),
    supportIndices: Array.from(state.supportIndices),
    supportVectors: saveMatrix(state.supportVectors),
  };
}

export function saveMatrix(matrix: Matrix): Record<string, unknown> {
  const { rows, cols } = matrix;
  if (!(matrix instanceof CsrMatrix)) return { rows, cols, data: Array.from(matrix.data) };
  return {
    rows,
    cols,
    indptr: Array.from(matrix.indptr),
    indices: Array.from(matrix.indices),
    values: Array.from(matrix.values),
  };
}
