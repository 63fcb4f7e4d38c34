// From a LIBSVM file to a model with sorted classes, whose pairs are positive for their later class.

import type { Warning } from "@svm/linalg";
import { BOOLEAN, ColumnIndex, CsrMatrix, checkOptions, describe, dot, range, SvmError, sum } from "@svm/linalg";
import { linearWeights } from "../../decisions/linear.js";
import { createModel, type Model } from "../../models/model.js";
import { pairPlace } from "../../multiclass/pairs.js";
import type { Sigmoid } from "../../probability/sigmoid.js";
import type { RuntimeOptions } from "../../runtime/runtime.js";
import { RUNTIME_RULES, runtimeSource } from "../../runtime/runtime.js";
import type { Machine } from "../../state/machine.js";
import { Machines } from "../../state/machine.js";
import { IMPORTED_REPORT } from "../../state/report.js";
import type { DecisionState, LibsvmHeader, ModelState } from "../../state/state.js";
import { coefficientPlace, type LibsvmFile } from "./file.js";
import { parseFile } from "./parse.js";

/** For `fromLibsvmModel`. */
export interface FromLibsvmOptions extends RuntimeOptions {
  /** Whether column 0 is the file's index 0. Unless given, it is if a support vector has that index. */
  readonly zeroBased?: boolean;
  /** `false` leaves the file's probabilities out, so that a classifier predicts by votes, like `svm-predict` without `-b 1`. */
  readonly probability?: boolean;
}

/** A decision function over the file's support vectors. */
interface Decision {
  readonly terms: readonly (readonly [vector: number, coefficient: number])[];
  readonly intercept: number;
  readonly sigmoid: Sigmoid | null;
}

/** A file that was cut inside its last number looks the same as a whole one without its last line end. */
const MAYBE_CUT_OFF: Warning = {
  code: "MAYBE_CUT_OFF",
  message:
    "The LIBSVM model lacks the line end that svm-train writes last, so it may be cut off inside its last support vector. Copy it again. If it is whole, add a line end.",
};

/** Checks and opens the text of a model file that LIBSVM's `svm-train` wrote. */
export function fromLibsvmModel<Loaded extends Model = Model>(text: string, options: FromLibsvmOptions = {}): Loaded {
  const rules = { zeroBased: BOOLEAN, probability: BOOLEAN, ...RUNTIME_RULES };
  const { zeroBased, probability = true, ...where } = checkOptions("fromLibsvmModel", options, rules);
  if (typeof text !== "string") {
    const found = `fromLibsvmModel takes a model file's text, got ${describe(text)}`;
    throw new SvmError("INVALID_MODEL", `${found}. Decode bytes as UTF-8 first.`);
  }
  const file = parseFile(text, zeroBased !== false);
  const kept = probability ? file : { ...file, probA: undefined, probB: undefined, densityMarks: undefined };
  const report = { ...IMPORTED_REPORT, warnings: file.mayBeCut ? [MAYBE_CUT_OFF] : [] };
  return createModel({ ...stateOf(kept, zeroBased), report }, runtimeSource(where)) as Loaded;
}

function stateOf(file: LibsvmFile, zeroBased: boolean | undefined): ModelState {
  const { svmType, labels, probA, densityMarks } = file;
  const classes = labels.toSorted((a, b) => a - b);
  const decisions = labels.length > 0 ? pairDecisions(file, classes) : [onlyDecision(file)];
  const parameters = labels.length > 0 ? probA && [] : svmType === "one_class" ? densityMarks : probA;
  const state = importedState(file, zeroBased, decisions, {
    svmType,
    labels,
    probabilityParameters: parameters ?? null,
  });
  if (labels.length > 0) return { ...state, kind: "classifier", classes };
  return { ...state, kind: svmType === "one_class" ? "one-class" : "regressor" };
}

function importedState(
  { kernel, vectors }: LibsvmFile,
  declared: boolean | undefined,
  decisions: readonly Decision[],
  header: LibsvmHeader,
): DecisionState {
  const common = {
    origin: { type: "libsvm", header },
    steps: [],
    precision: "f64",
    report: IMPORTED_REPORT,
    rowWeights: null,
    hasRows: false,
  } as const;
  if (kernel.type === "precomputed") {
    // Serial number s is the training row, and so the column of kernel values, s − 1. Two vectors may have the same one.
    const rows = Int32Array.from(vectors.values, (serial) => serial - 1);
    const supportIndices = Int32Array.from(new Set(rows)).sort();
    const index = new ColumnIndex(supportIndices);
    const machines = decisions.map((decision) => machineOf(decision, (vector) => index.positionOf(rows[vector])));
    const columns = (supportIndices.at(-1) ?? -1) + 1;
    return {
      ...common,
      form: "precomputed",
      kernel,
      columns,
      zeroBased: false,
      trainingRows: columns,
      supportIndices,
      machines: Machines.from(machines),
    };
  }
  const { rows, indptr, indices, values } = vectors;
  const zeroBased = declared ?? indices.includes(0);
  const base = zeroBased ? 0 : 1;
  const columns = Math.max(vectors.cols - base, 0);
  const shifted = indices.map((index) => index - base);
  const supportVectors = new CsrMatrix(rows, columns, indptr, shifted, values);
  const read = decisions.map((decision) => machineOf(decision, (vector) => vector));
  const machines = Machines.from(kernel.type === "linear" ? withNorms(read, supportVectors) : read);
  return {
    ...common,
    form: "kernel",
    kernel,
    columns,
    zeroBased,
    trainingRows: rows,
    supportIndices: range(rows),
    supportVectors,
    machines,
  };
}

function onlyDecision({ coefficients, rho }: LibsvmFile): Decision {
  return { terms: coefficients.map((row, vector) => [vector, row[0]]), intercept: 0 - rho[0], sigmoid: null };
}

function pairDecisions(file: LibsvmFile, classes: readonly number[]): Decision[] {
  const { labels, classSizes, coefficients, rho, probA, probB } = file;
  const starts = [0];
  for (const size of classSizes) starts.push(starts[starts.length - 1] + size);
  const termsOf = (own: number, other: number, sign: number): [number, number][] =>
    coefficients
      .slice(starts[own], starts[own + 1])
      .map((row, k) => [starts[own] + k, sign * row[coefficientPlace(own, other)]]);
  const inFile = classes.map((label) => labels.indexOf(label));
  return inFile.flatMap((negative, k) =>
    inFile.slice(k + 1).map((positive): Decision => {
      const pair = pairPlace(negative, positive, classes.length);
      const sign = positive < negative ? 1 : -1;
      const terms = [...termsOf(negative, positive, sign), ...termsOf(positive, negative, sign)];
      return {
        // With more classes, a vector that supports only other pairs has a 0 for this one.
        terms: classes.length > 2 ? terms.filter(([, coefficient]) => coefficient !== 0) : terms,
        intercept: 0 - sign * rho[pair],
        sigmoid: probA && probB ? { slope: 0 - probA[pair], offset: 0 - sign * probB[pair] } : null,
      };
    }),
  );
}

/** `positionOf` takes a support vector of the file to its position among the model's. */
function machineOf({ terms, intercept, sigmoid }: Decision, positionOf: (vector: number) => number): Machine {
  const sums = new Map<number, number>();
  for (const [vector, coefficient] of terms)
    sums.set(positionOf(vector), (sums.get(positionOf(vector)) ?? 0) + coefficient);
  const support = Int32Array.from(sums.keys()).sort();
  const coef = Float64Array.from(support, (position) => sums.get(position) as number);
  const total = sum(coef);
  if (!Number.isFinite(total))
    throw new SvmError("INVALID_MODEL", "The LIBSVM model's coefficients overflow. Train again with a lower C.");
  return { support, coef, intercept, sigmoid, total, normSquared: null, C: NaN, epsilon: NaN, report: IMPORTED_REPORT };
}

/** Only the linear kernel's ‖w‖² comes without a pass over all pairs of support vectors. */
function withNorms(machines: readonly Machine[], supportVectors: CsrMatrix): Machine[] {
  return machines.map((machine) => {
    const alone = { ...machine, support: range(machine.support.length) };
    const [w] = linearWeights(supportVectors.selectRows(machine.support), [alone]).weights;
    const normSquared = dot(w, w);
    return { ...machine, normSquared: Number.isFinite(normSquared) ? normSquared : null };
  });
}
