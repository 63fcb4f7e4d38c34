// Fits on some or all of a training file's rows.

import { type CsrMatrix, type Estimator, fromLibsvmModel, type Matrix, type Model, SvmError } from "@svm/core";
import type { LibsvmData } from "@svm/data";
import { Random } from "@svm/linalg";
import { kernelTable, serialNumbers } from "../input/serial-numbers.js";
import { withFlags } from "../terminal/flag-names.js";
import { printMessage, rounded } from "../terminal/print.js";
import { withProgressBar } from "../terminal/progress-bar.js";
import { estimatorOf, isClassification, isWeighted, type Settings } from "./settings.js";

export interface Fitted {
  readonly model: Model;
  /** From rows of the file to the model's input. */
  readonly inputOf: (X: CsrMatrix) => Matrix;
}

export async function fit(settings: Settings, { X, y, zeroBased }: LibsvmData): Promise<Fitted> {
  const serials = settings.kernel === "precomputed" && serialNumbers(X);
  const inputOf = (rows: CsrMatrix): Matrix => (serials ? kernelTable(rows, serials) : rows);
  const labels = new Set(y.filter((label) => isWeighted(settings, label)));
  if (isClassification(settings.svmType) && labels.size === 1)
    return { model: singleClassModel(settings, [...labels][0]), inputOf };
  // By row and not by class, since a fold may lack a class.
  const sampleWeight =
    settings.svmType === "c_svc" ? y.map((label) => settings.classWeights.get(label) ?? 1) : undefined;
  const estimator: Estimator = estimatorOf(settings);
  const model = await withProgressBar(async (onProgress) =>
    estimator.fit(inputOf(X), y, { sampleWeight, zeroBased, onProgress }),
  );
  return { model, inputOf };
}

/** The estimators refuse a single class, for which LIBSVM writes a model that always predicts it. */
function singleClassModel({ svmType, kernel, degree, gamma, coef0, probability }: Settings, label: number): Model {
  const lines = [
    `svm_type ${svmType}`,
    `kernel_type ${kernel === "poly" ? "polynomial" : kernel}`,
    `degree ${degree}`,
    `gamma ${gamma}`,
    `coef0 ${coef0}`,
    "nr_class 1",
    "total_sv 0",
    "rho",
    `label ${label}`,
    ...(probability ? ["probA", "probB"] : []),
    "nr_sv 0",
    "SV",
  ];
  return fromLibsvmModel(lines.join("\n"));
}

/** Each class of a pair supplies half of ν × their rows. */
function largestNu(y: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const label of y) counts.set(label, (counts.get(label) ?? 0) + 1);
  const sizes = Float64Array.from(counts.values()).sort();
  return (2 * sizes[0]) / (sizes[0] + sizes[sizes.length - 1]);
}

const NO_MARGIN = ["NU_TOO_SMALL", "NOT_SEPARABLE", "MARGIN_TOO_THIN", "INDEFINITE_KERNEL"];

/**
 * Each row's prediction by a model that never saw it. The folds are seeded, and stratified for classes. LIBSVM checks ν
 * against the whole file only and always gives a score, for which its grid.py waits. So a failed fold does not end the run.
 */
export async function heldOutPredictions(settings: Settings, data: LibsvmData, folds: number): Promise<number[]> {
  const dealt = new Random(0).shuffle([...data.y.keys()]);
  if (isClassification(settings.svmType)) dealt.sort((a, b) => data.y[a] - data.y[b]);
  const predicted = data.y.map(() => NaN);
  const isFeasibleNu = settings.svmType === "nu_svc" && settings.nu <= largestNu(data.y) * (1 + 1e-12);
  for (let fold = 0; fold < folds; fold++) {
    const held = dealt.filter((_, k) => k % folds === fold);
    const kept = dealt.filter((_, k) => k % folds !== fold);
    const part = { ...data, X: data.X.selectRows(kept), y: kept.map((row) => data.y[row]) };
    const warn = (text: string): void => printMessage(`warning: fold ${fold + 1} of ${folds}: ${text}`);
    const nu = isFeasibleNu ? Math.min(settings.nu, largestNu(part.y)) : settings.nu;
    if (nu < settings.nu) warn(`nu = ${settings.nu} is infeasible for its rows, so it uses ${rounded(nu)}.`);
    try {
      const { model, inputOf } = await fit({ ...settings, nu }, part);
      for (const [k, value] of model.predict(inputOf(data.X.selectRows(held))).entries())
        predicted[held[k]] = Number(value);
    } catch (error) {
      if (!(error instanceof SvmError && NO_MARGIN.includes(error.code))) throw error;
      warn(`it has no model, so its rows count as wrong. ${withFlags(error)} [${error.code}]`);
    }
  }
  return predicted;
}
