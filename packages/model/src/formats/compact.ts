// A model's state made smaller for shipping: without its ties to the training rows, and then rounded.

import { FeatureMap } from "@svm/features";
import type { RuntimeSource } from "@svm/kernels/internal";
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
import { createDecider } from "../decisions/decisions.js";
import { Machines, NO_COEFFICIENTS } from "../state/machine.js";
import type { Profile } from "../state/profile.js";
import { withoutFigures } from "../state/report.js";
import type { ModelState, RegressorState } from "../state/state.js";

/** Rounding may move a decision by this share of the decisions' range. */
const MOST_CHANGE = 1e-3;
/** The most support vectors that rounding is tried on. */
const PROBE_ROWS = 128;
/** The most decisions. */
const PROBE_DECISIONS = 2 ** 22;
const MOST_RANGES = 64;

function withDifficulty(state: ModelState, change: (difficulty: ModelState) => ModelState): ModelState {
  if (state.kind !== "regressor" || !state.intervals?.difficulty) return state;
  const difficulty = change(state.intervals.difficulty) as RegressorState;
  return { ...state, intervals: { ...state.intervals, difficulty } };
}

/** A sparse matrix with hardly any zeros is smaller without its indices. */
export function smallerForm(X: Matrix): Matrix {
  return storedValues(X).length > 0.85 * X.rows * X.cols ? toDense(X) : X;
}

/** Each machine loses the figures of its report, and the model keeps its own. */
export function compactState(given: ModelState): ModelState {
  const state = withDifficulty(given, compactState);
  if (state.origin.type !== "fit") return state;
  const isLinear = state.form === "linear";
  const machines = state.machines.map((machine) => ({
    ...machine,
    ...(isLinear && NO_COEFFICIENTS),
    report: withoutFigures(machine.report),
  }));
  const compact = { ...state, machines, rowWeights: null, hasRows: false };
  if (compact.form === "precomputed") return compact;
  if (compact.form === "linear") return { ...compact, supportIndices: range(0), profile: linearProfile(compact) };
  const supportVectors = smallerForm(compact.supportVectors);
  return { ...compact, supportVectors, supportIndices: range(supportVectors.rows) };
}

/** A linear model needs no typical row, and a range for each of many columns would outweigh its weights. They share one. */
function linearProfile({ profile, steps }: ModelState): Profile | undefined {
  if (!profile || profile.columns.length <= MOST_RANGES || steps.some((step) => step instanceof FeatureMap))
    return profile;
  return {
    columns: range(0),
    means: new Float64Array(0),
    least: Float64Array.of(profile.least.reduce((a, b) => Math.min(a, b))),
    most: Float64Array.of(profile.most.reduce((a, b) => Math.max(a, b))),
  };
}

/** A value outside float32's range is left as it is. */
export function roundedState(given: ModelState, round: (value: number) => number, runtime: RuntimeSource): ModelState {
  const state = withDifficulty(given, (difficulty) => roundedState(difficulty, round, runtime));
  const isInRange = (value: number): boolean => Math.abs(Math.fround(value) - value) <= 2 ** -24 * Math.abs(value);
  const rounded = (values: Float64Array): Float64Array =>
    values.map((value) => (isInRange(value) ? round(value) : value));
  const intervals = state.kind === "regressor" ? state.intervals : undefined;
  const { fields } = state.machines;
  const result = {
    ...state,
    machines: new Machines({
      ...fields,
      coef: rounded(fields.coef),
      weights: fields.weights && rounded(fields.weights),
    }),
    ...(state.form === "kernel" && { supportVectors: withValues(state.supportVectors, rounded) }),
    ...(intervals && { intervals: { ...intervals, scores: intervals.scores.map(rounded) } }),
  };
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

function largestIntercept({ machines }: ModelState): number {
  return largestMagnitude(machines.fields.intercept);
}

/**
 * For a model that keeps w and no rows to try, the intercept tells the size of w·x. That is judged beside a
 * classifier's margin of 1, or else beside what a step of 1 in a column does.
 */
function effectOnWeights(state: ModelState): Effect | undefined {
  const keepsRows = state.form === "kernel" && state.supportVectors.rows > state.machines.length;
  if (state.kernel.type !== "linear" || keepsRows) return undefined;
  const change = 2 ** -24 * largestIntercept(state);
  if ("classes" in state) return { change, scale: 1 };
  const weights = state.form === "kernel" ? storedValues(state.supportVectors) : (state.machines.fields.weights ?? []);
  return { change, scale: largestMagnitude(weights) || Infinity };
}

function effectAtVectors(state: ModelState, rounded: ModelState, runtime: RuntimeSource): Effect | undefined {
  if (state.form !== "kernel") return undefined;
  const intercept = largestIntercept(state);
  const { supportVectors, machines } = state;
  const count = Math.min(supportVectors.rows, PROBE_ROWS, Math.ceil(PROBE_DECISIONS / machines.length));
  const probes = supportVectors.selectRows(range(count).map((k) => (k * supportVectors.rows) / count));
  const [before, after] = [state, rounded].map((own) => createDecider({ ...own, precision: "f64" }, runtime)(probes));
  const least = { classifier: 1, "multi-label": 1, "one-class": intercept, regressor: 1e-3 * intercept }[state.kind];
  return {
    change: largestMagnitude(before.map((decision, k) => decision - after[k])),
    scale: Math.max(least, largestMagnitude(before.map((decision, k) => decision - before[k % machines.length]))),
  };
}
