// The model format. docs/model-format.md describes it, and load.ts reads it.

import type { Matrix } from "@svm/linalg";
import { CsrMatrix, firstNonFinite } from "@svm/linalg";
import { fingerprint } from "./custom-kernel.js";
import type { Machine, Machines } from "./machine.js";
import { toPlainJson } from "./plain-json.js";
import type { Report } from "./report.js";
import type { ModelState } from "./state.js";

export const FORMAT = "svm-model";
export const VERSION = 5;

/** Plain JSON. Only `loadModel` needs to know the rest of its fields. */
export interface SavedModel {
  readonly format: typeof FORMAT;
  readonly version: number;
  readonly [field: string]: unknown;
}

/** More machines than this are stored by field in JSON too, which takes a third of the text and no object for each. */
const MOST_LISTED_MACHINES = 10_000;

export function saveState(state: ModelState): SavedModel {
  return toPlainJson(savedForm(state, state.machines.length > MOST_LISTED_MACHINES));
}

/** The saved form, with the model's own typed arrays for lists of numbers. Every form of state has the same fields. */
export function savedForm(state: ModelState, isByField: boolean): SavedModel {
  const { origin, kind, columns, supportIndices, machines, profile } = state;
  const isFitted = origin.type === "fit";
  const intervals = kind === "regressor" ? state.intervals : undefined;
  const vectors = supportIndices.length;
  const noVectors = (): Matrix => new CsrMatrix(vectors, columns, new Int32Array(vectors + 1), [], []);
  return {
    format: FORMAT,
    version: VERSION,
    kind,
    classes: "classes" in state ? state.classes : undefined,
    threshold: kind === "classifier" ? state.threshold : undefined,
    positive: "positive" in state ? state.positive : undefined,
    byDecision: "byDecision" in state ? state.byDecision : undefined,
    sure: kind === "classifier" ? state.sure : undefined,
    floor: kind === "regressor" ? state.floor : undefined,
    intervals: intervals && {
      difficulty: intervals.difficulty && savedForm(intervals.difficulty, false),
      cuts: intervals.cuts,
      scores: intervals.scores,
    },
    libsvm: origin.type === "libsvm" ? origin.header : undefined,
    onnx:
      origin.type === "onnx"
        ? { byVotes: origin.byVotes, classSigmoids: origin.classSigmoids?.map((sigmoid) => ({ ...sigmoid })) }
        : undefined,
    columns,
    trainingRows: state.trainingRows,
    zeroBased: state.zeroBased,
    kernel: saveKernel(state),
    linear:
      state.form === "linear" ? { columns: state.weightColumns, ...state.objective, hasDual: state.hasRows } : null,
    precision: state.precision,
    settings: state.settings,
    report: isFitted ? saveReport(state.report) : null,
    steps: state.steps.map((step) => step.toJSON()),
    profile: profile && { ...profile, least: Array.from(profile.least), most: Array.from(profile.most) },
    machines: isByField
      ? saveByField(machines, isFitted)
      : Array.from(machines, (machine) => saveMachine(machine, isFitted)),
    lacksRows: isFitted && state.form !== "linear" && !state.hasRows ? true : undefined,
    rowWeights: state.rowWeights,
    supportIndices,
    supportVectors: { ...(state.form === "kernel" ? state.supportVectors : noVectors()) },
  };
}

function saveKernel(state: ModelState): object {
  if (state.form !== "kernel" || state.kernel.type !== "function") return state.kernel;
  return { type: "function", fingerprint: Array.from(fingerprint(state.kernel.evaluate, state.supportVectors)) };
}

/** The warnings come last, however the report was built. */
function saveReport({ warnings, ...figures }: Report): Report {
  return { ...figures, warnings };
}

function saveNumber(value: number): number | string | null {
  return value === Infinity ? "Infinity" : Number.isNaN(value) ? null : value;
}

function saveMachine(machine: Machine, isFitted: boolean): object {
  return {
    support: machine.support,
    dualCoef: machine.coef,
    weights: machine.weights ?? null,
    intercept: machine.intercept,
    C: saveNumber(machine.C),
    epsilon: saveNumber(machine.epsilon),
    total: machine.total,
    normSquared: machine.normSquared,
    sigmoid: machine.sigmoid,
    report: isFitted ? saveReport(machine.report) : null,
  };
}

/** Each field is a list with an entry for each machine, or one value if they are all the same. */
function saveByField({ fields }: Machines, isFitted: boolean): object {
  const { sigmoid, outcomes } = fields;
  const numbers = (values: Float64Array): unknown => {
    if (values.every((value) => Object.is(value, values[0]))) return saveNumber(values[0] ?? NaN);
    return firstNonFinite(values) < 0 ? values : Array.from(values, saveNumber);
  };
  const distinct = [...new Set(outcomes)];
  const outcome = (name: keyof Report): unknown => {
    const first = outcomes[0][name];
    if (distinct.some((other) => JSON.stringify(other[name]) !== JSON.stringify(first)))
      return outcomes.map((other) => other[name]);
    return Array.isArray(first) ? [first] : first;
  };
  const report = (): object => ({
    converged: outcome("converged"),
    stopReason: outcome("stopReason"),
    solver: outcome("solver"),
    backend: outcome("backend"),
    iterations: numbers(fields.iterations),
    primalObjective: numbers(fields.primalObjective),
    dualObjective: numbers(fields.dualObjective),
    dualityGap: numbers(fields.dualityGap),
    seconds: numbers(fields.seconds),
    warnings: outcome("warnings"),
  });
  return {
    indptr: fields.indptr,
    support: fields.support,
    dualCoef: fields.coef,
    weights: fields.weights,
    intercept: fields.intercept,
    C: numbers(fields.C),
    epsilon: numbers(fields.epsilon),
    total: numbers(fields.total),
    normSquared: numbers(fields.normSquared),
    sigmoid: sigmoid && { slope: numbers(sigmoid.slope), offset: numbers(sigmoid.offset) },
    report: isFitted ? report() : null,
  };
}
