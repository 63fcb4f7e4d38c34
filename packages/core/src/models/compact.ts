// A model's state made smaller for shipping: without its ties to the training rows, and then rounded.

import {
  CsrMatrix,
  DenseMatrix,
  largestMagnitude,
  type Matrix,
  range,
  remedy,
  SvmError,
  storedValues,
  toDense,
} from "@svm/linalg";
import { SCALE_FEATURES } from "@svm/linalg/internal";
import { createDecider } from "./decisions.js";
import type { Hyperplane } from "./machine.js";
import { withoutFigures } from "./report.js";
import { type AnyState, isImported, type RegressorState, type RuntimeSource } from "./state.js";

/** Rounding may move a decision by this share of the decisions' range. */
const MOST_CHANGE = 1e-3;
/** The most support vectors that rounding is tried on, and the most decisions. */
const [PROBE_ROWS, PROBE_DECISIONS] = [128, 2 ** 22];

function withDifficulty(state: AnyState, change: (difficulty: AnyState) => AnyState): AnyState {
  if (state.kind !== "regressor" || !state.intervals?.difficulty) return state;
  const difficulty = change(state.intervals.difficulty) as RegressorState;
  return { ...state, intervals: { ...state.intervals, difficulty } };
}

/** A sparse matrix with hardly any zeros is smaller without its indices. */
export function smallerForm(X: Matrix): Matrix {
  return storedValues(X).length > 0.85 * X.rows * X.cols ? toDense(X) : X;
}

/** Each machine loses the figures of its report, and the model keeps its own. */
export function compactState(given: AnyState): AnyState {
  const state = withDifficulty(given, compactState);
  if (isImported(state)) return state;
  if (state.type === "kernel" || state.type === "precomputed") {
    const machines = state.machines.map((machine) => ({ ...machine, report: withoutFigures(machine.report) }));
    const common = { machines, rowWeights: null, lacksRows: true };
    if (state.type === "precomputed") return { ...state, ...common };
    const supportVectors = smallerForm(state.supportVectors);
    return { ...state, ...common, supportVectors, supportIndices: range(supportVectors.rows) };
  }
  const { supportIndices: _rows, rowWeights: _weights, ...rest } = { supportIndices: null, rowWeights: null, ...state };
  const machines = state.machines.map(
    ({ weights, intercept, normSquared, sigmoid, C, epsilon, report }): Hyperplane => ({
      ...{ weights, intercept, normSquared, sigmoid, C, epsilon },
      report: withoutFigures(report),
    }),
  );
  return { ...rest, type: "linear-primal", machines };
}

/** A value outside float32's range is left as it is. */
export function roundedState(given: AnyState, round: (value: number) => number, runtime: RuntimeSource): AnyState {
  const state = withDifficulty(given, (difficulty) => roundedState(difficulty, round, runtime));
  const isInRange = (value: number): boolean => Math.abs(Math.fround(value) - value) <= 2 ** -24 * Math.abs(value);
  const rounded = (values: Float64Array): Float64Array =>
    values.map((value) => (isInRange(value) ? round(value) : value));
  const intervals = state.kind === "regressor" ? state.intervals : undefined;
  const result = {
    ...state,
    machines: state.machines.map((machine) => ({
      ...machine,
      ...("coef" in machine && { coef: rounded(machine.coef) }),
      ...("weights" in machine && { weights: rounded(machine.weights) }),
    })),
    ...("supportVectors" in state && { supportVectors: withValues(state.supportVectors, rounded) }),
    ...(intervals && { intervals: { ...intervals, scores: intervals.scores.map(rounded) } }),
  } as AnyState;
  const effects = [effectOnWeights(state), effectAtVectors(state, result, runtime)];
  const { change } = effects.find((effect) => effect && !(effect.change <= MOST_CHANGE * effect.scale)) ?? {};
  if (change === undefined) return result;
  throw new SvmError(
    "NOT_AVAILABLE",
    `Rounding to float32 would move this model's decisions by ${change.toPrecision(2)}, since they are small differences of large numbers.`,
    [remedy("Save it without rounding", "compact", true), SCALE_FEATURES],
  );
}

function withValues(X: Matrix, change: (values: Float64Array) => Float64Array): Matrix {
  return X instanceof CsrMatrix
    ? new CsrMatrix(X.rows, X.cols, X.indptr, X.indices, change(X.values))
    : new DenseMatrix(X.rows, X.cols, change(X.data));
}

/** How far rounding moves the decisions, and how large they are. */
interface Effect {
  readonly change: number;
  readonly scale: number;
}

function largestIntercept({ machines }: AnyState): number {
  return largestMagnitude(machines.map((machine) => machine.intercept));
}

/**
 * For a model that keeps w and no rows to try, the intercept tells the size of w·x. That is judged beside a
 * classifier's margin of 1, or else beside what a step of 1 in a column does.
 */
function effectOnWeights(state: AnyState): Effect | undefined {
  const keepsRows = "supportVectors" in state && state.supportVectors.rows > state.machines.length;
  if (state.kernel.type !== "linear" || keepsRows) return undefined;
  const change = 2 ** -24 * largestIntercept(state);
  if ("classes" in state) return { change, scale: 1 };
  const weights =
    "supportVectors" in state ? storedValues(state.supportVectors) : (state.machines[0] as Hyperplane).weights;
  return { change, scale: largestMagnitude(weights) || Infinity };
}

function effectAtVectors(state: AnyState, rounded: AnyState, runtime: RuntimeSource): Effect | undefined {
  if (!("supportVectors" in state)) return undefined;
  const intercept = largestIntercept(state);
  const { supportVectors, machines } = state;
  const count = Math.min(supportVectors.rows, PROBE_ROWS, Math.ceil(PROBE_DECISIONS / machines.length));
  const probes = supportVectors.selectRows(range(count).map((k) => (k * supportVectors.rows) / count));
  const [before, after] = [state, rounded].map((own) =>
    createDecider(own.type === "kernel" ? { ...own, precision: "f64" } : own, runtime)(probes),
  );
  const least = { classifier: 1, "multi-label": 1, "one-class": intercept, regressor: 1e-3 * intercept }[state.kind];
  return {
    change: largestMagnitude(before.map((decision, k) => decision - after[k])),
    scale: Math.max(least, largestMagnitude(before.map((decision, k) => decision - before[k % machines.length]))),
  };
}
