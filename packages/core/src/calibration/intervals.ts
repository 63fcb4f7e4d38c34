// Calibrates a regression's prediction intervals on out-of-fold errors. `Intervals` says how they are used.

import { gather, type Matrix, Random, range, remedy, SvmError, storedValues, sum } from "@svm/linalg";
import type { AnyModel, Regressor } from "@svm/model";
import { createModel, groupOf, prepareInput, withState, withWarnings } from "@svm/model/internal";
import type { Steps } from "@svm/qp/internal";
import { runSteps } from "@svm/qp/internal";
import { selectRows } from "../folds/rows.js";
import { Splitter } from "../folds/splitter.js";
import type { Formulation } from "../formulations/formulation.js";
import type { FitRuntime } from "../runtime/runtime.js";
import { fitKernelPath, singleTask } from "../training/fit.js";
import { KERNEL_DEFAULTS } from "../training/options.js";
import { now } from "../training/progress.js";
import type { OutOfFold, Training } from "./out-of-fold.js";
import { outOfFold } from "./out-of-fold.js";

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
const DIFFICULTY_SVR: Formulation = { type: "svr", C: 1, epsilon: 0.5 };

export function checkIntervalRows(count: number): void {
  if (count >= FEWEST_ROWS) return;
  throw new SvmError("INVALID_DATA", `Intervals need the errors of at least ${FEWEST_ROWS} rows, got ${count}.`, [
    remedy("Get more data"),
  ]);
}

export function withIntervals(
  { model, X, y }: Training,
  { decisions }: OutOfFold,
  seed: number | undefined,
  runtime: FitRuntime,
): AnyModel {
  const scored = range(decisions.length).filter((row) => !Number.isNaN(decisions[row]));
  checkIntervalRows(scored.length);
  const chosen = new Random(seed).shuffle(scored).slice(0, MOST_ROWS);
  const predicted = gather(decisions, chosen);
  const errors = predicted.map((prediction, k) => Math.abs((y[chosen[k]] as number) - prediction));
  const learned =
    model.state.form === "precomputed"
      ? undefined
      : learnDifficulty(prepareInput(model.state, selectRows(X, chosen), model.runtime), errors, seed, runtime);
  const scores = errors.map((error, k) => error / Math.exp(learned?.logs[k] ?? 0));
  const cuts = cutsAmong(predicted);
  const groups = predicted.map((prediction) => groupOf(cuts, prediction));
  const intervals = {
    difficulty: learned?.model.state ?? null,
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
  seed: number | undefined,
  { cpu }: FitRuntime,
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
  const runtime = { cpu, gpu: undefined, timeLimit: Infinity };
  function* fit(sampleWeights: Float64Array): Steps<Regressor> {
    const task = singleTask({ X: rows, sampleWeights, started: now() }, targets);
    const [state] = yield* fitKernelPath(
      { ...task, path: [DIFFICULTY_SVR], warmStarts: undefined },
      KERNEL_DEFAULTS,
      {},
      runtime,
    );
    if (state instanceof SvmError) throw state;
    return createModel({ ...state, kind: "regressor" }, cpu);
  }
  const weights = new Float64Array(sample.length).fill(1);
  const model = runSteps(fit(weights));
  const folds = new Splitter({ seed }, undefined, weights).folds();
  const heldOutLogs = runSteps(outOfFold({ model, X: rows, y: targets, weights }, folds, fit, runtime)).decisions;
  const mean = sum(targets) / targets.length;
  const gain = sum(targets.map((target, k) => (target - mean) ** 2 - (target - heldOutLogs[k]) ** 2));
  if (gain <= 0) return undefined;
  const logs = Float64Array.from(model.predict(X));
  // Its own training rows must not be judged by it.
  logs.set(heldOutLogs);
  return { model, logs };
}
