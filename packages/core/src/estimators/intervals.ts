// Calibrates a regression's prediction intervals on out-of-fold errors. models/intervals.ts says how they are used.

import { gather, type Matrix, Random, range, remedy, SvmError, storedValues, sum } from "@svm/linalg";
import type { Steps } from "@svm/qp/internal";
import { internalsOf, withState } from "../models/fitted-model.js";
import { heldOutModel } from "../models/gpu-decisions.js";
import type { Rows } from "../models/input.js";
import { groupOf } from "../models/intervals.js";
import type { Regressor } from "../models/regressor.js";
import { withWarnings } from "../models/report.js";
import { toTargets } from "../multiclass/labels.js";
import type { GpuSession } from "../runtime/gpu.js";
import type { FitOptions, RunOptions } from "../training/options.js";
import type { Estimator } from "./estimator.js";
import { fitWith } from "./fit-with.js";
import { checkFitInput } from "./start.js";

/** The option of every regression. */
export interface IntervalsOption {
  /** Whether to calibrate `predictInterval`, which takes five more fits. */
  readonly intervals?: boolean;
}

/** The class of a regression. It is passed in, because those classes import this file. */
type Regression<Options> = new (
  options: Options,
) => { fit(X: Rows, y: ArrayLike<number>, options?: FitOptions): Regressor } & Estimator;
type Svr = Regression<RunOptions & { readonly epsilon?: number }>;

/** Rows as the kernel sees them, with their true values and the predictions of fits that had not seen them. */
export interface OutOfFold {
  readonly X: Matrix;
  readonly actual: Float64Array;
  readonly predicted: Float64Array;
}

const FOLDS = 5;
/** Nine scores are the fewest that give a coverage of 0.9. */
const FEWEST_ROWS = 9;
/** More would hardly change a quantile, and would make the model larger. */
const MOST_ROWS = 20_000;
const ROWS_IN_GROUP = 500;
const MOST_GROUPS = 6;
/** The model of difficulty needs this many rows, and is fitted on no more than the second figure. */
const DIFFICULTY_ROWS = { fewest: 100, most: 2000 };
/** Its support vectors are saved, so long rows get a smaller sample. */
const DIFFICULTY_VALUES = 200_000;

/** `estimator.fit`, and then the calibration on shuffled folds. */
export function* fitWithIntervals<Options extends RunOptions & IntervalsOption>(
  [Own, SVR]: readonly [Regression<Options>, Svr],
  settings: Options,
  X: Rows,
  y: ArrayLike<number>,
  options: FitOptions,
  session: GpuSession | undefined,
): Steps<Regressor> {
  const started = performance.now();
  const { X: matrix, sampleWeights } = checkFitInput(X, options);
  const targets = toTargets(y, matrix.rows);
  const used = range(matrix.rows).filter((row) => sampleWeights[row] > 0);
  checkIntervalRows(used.length);
  const timeLimit = settings.timeLimit && settings.timeLimit / (FOLDS + 1);
  const plain = new Own({ ...settings, intervals: false, timeLimit });
  let fitsDone = 0;
  function* fit(own: FitOptions): Steps<Regressor> {
    const onProgress: FitOptions["onProgress"] = (progress) =>
      options.onProgress?.({
        ...progress,
        fraction: (fitsDone + progress.fraction) / (FOLDS + 1),
        seconds: (performance.now() - started) / 1000,
      });
    const model = yield* fitWith(session, plain, matrix, targets, {
      ...own,
      onProgress: options.onProgress && onProgress,
    });
    fitsDone++;
    return model as Regressor;
  }
  const model = yield* fit(options);
  const predicted = new Float64Array(used.length);
  for (const places of foldsOf(used.length, new Random(settings.seed))) {
    // A held-out row stays in place with weight 0, as a precomputed kernel needs.
    const [heldOut, sampleWeight] = [places.map((place) => used[place]), sampleWeights.slice()];
    for (const row of heldOut) sampleWeight[row] = 0;
    const [fold, X] = [yield* fit({ sampleWeight }), matrix.selectRows(heldOut)];
    const values = (yield* heldOutModel(fold, X, heldOut, session)).predict(X);
    for (const [k, value] of values.entries()) predicted[places[k]] = value;
  }
  return withIntervals(model, { X: matrix.selectRows(used), actual: gather(targets, used), predicted }, SVR, settings);
}

export function checkIntervalRows(count: number): void {
  if (count >= FEWEST_ROWS) return;
  throw new SvmError("INVALID_DATA", `Intervals need the errors of at least ${FEWEST_ROWS} rows, got ${count}.`, [
    remedy("Get more data"),
  ]);
}

/** The held-out rows of each fold. */
function foldsOf(count: number, random: Random): Int32Array[] {
  const order = random.shuffle(range(count));
  return Array.from({ length: FOLDS }, (_, fold) => order.filter((_, k) => k % FOLDS === fold).sort());
}

export function withIntervals(
  model: Regressor,
  rows: OutOfFold,
  SVR: Svr,
  { seed, threads, backend }: RunOptions,
): Regressor {
  checkIntervalRows(rows.actual.length);
  const random = new Random(seed);
  const chosen = random.shuffle(range(rows.actual.length)).slice(0, MOST_ROWS);
  const predicted = gather(rows.predicted, chosen);
  const errors = gather(rows.actual, chosen).map((value, k) => Math.abs(value - predicted[k]));
  const learned =
    model.kernel.type === "precomputed"
      ? undefined
      : learnDifficulty(rows.X.selectRows(chosen), errors, new SVR({ epsilon: 0.5, threads, backend }), random);
  const scores = errors.map((error, k) => error / Math.exp(learned?.logs[k] ?? 0));
  const cuts = cutsAmong(predicted);
  const groups = predicted.map((prediction) => groupOf(cuts, prediction));
  const intervals = {
    difficulty: learned ? internalsOf(learned.model).state : null,
    cuts,
    scores: Array.from({ length: cuts.length + 1 }, (_, group) => scores.filter((_, k) => groups[k] === group).sort()),
  };
  const message = `The intervals were calibrated on only ${errors.length} rows, so their coverage may be several points off.`;
  const warnings = errors.length < DIFFICULTY_ROWS.fewest ? [{ code: "ROUGH_INTERVALS", message }] : [];
  return withState(model, { intervals, report: withWarnings(model.report, warnings) });
}

/** Cuts the predictions into groups of about equal size. Equal predictions stay together, and no group is small. */
function cutsAmong(predicted: Float64Array): Float64Array {
  const sorted = predicted.slice().sort();
  const size = Math.max(Math.floor(sorted.length / MOST_GROUPS), ROWS_IN_GROUP);
  const cuts: number[] = [];
  for (let at = size; at + size <= sorted.length; at++) {
    if (sorted[at] === sorted[at - 1]) continue;
    cuts.push(sorted[at]);
    at += size - 1;
  }
  return Float64Array.from(cuts);
}

/** An SVR of the logarithm of the error, if that predicts it better than a constant. The rows are in random order. */
function learnDifficulty(
  X: Matrix,
  errors: Float64Array,
  estimator: InstanceType<Svr>,
  random: Random,
): { model: Regressor; logs: Float64Array } | undefined {
  const typical = sum(errors) / errors.length;
  if (X.rows < DIFFICULTY_ROWS.fewest || typical === 0) return undefined;
  const affordable = Math.max(
    Math.floor((DIFFICULTY_VALUES * X.rows) / storedValues(X).length),
    DIFFICULTY_ROWS.fewest,
  );
  const sample = range(Math.min(X.rows, DIFFICULTY_ROWS.most, affordable));
  const rows = X.selectRows(sample);
  // The small offset keeps the logarithm of an exact prediction finite.
  const targets = gather(errors, sample).map((error) => Math.log(error / typical + 0.01));
  const heldOutLogs = new Float64Array(sample.length);
  for (const heldOut of foldsOf(sample.length, random)) {
    const sampleWeight = new Float64Array(sample.length).fill(1);
    for (const row of heldOut) sampleWeight[row] = 0;
    const logs = estimator.fit(rows, targets, { sampleWeight }).predict(rows.selectRows(heldOut));
    for (const [k, log] of logs.entries()) heldOutLogs[heldOut[k]] = log;
  }
  const mean = sum(targets) / targets.length;
  const gain = sum(targets.map((target, k) => (target - mean) ** 2 - (target - heldOutLogs[k]) ** 2));
  if (gain <= 0) return undefined;
  const model = estimator.fit(rows, targets);
  const logs = Float64Array.from(model.predict(X));
  // Its own training rows must not be judged by it.
  logs.set(heldOutLogs);
  return { model, logs };
}
