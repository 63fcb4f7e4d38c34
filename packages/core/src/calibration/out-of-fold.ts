// Each row's decisions from a fit that had not seen it. Probabilities, thresholds and intervals are all learned from these.

import type { Rows } from "@svm/features";
import { allocate, nonZeros, range, SvmError } from "@svm/linalg";
import { pick } from "@svm/linalg/internal";
import type { Label } from "@svm/metrics";
import { codesOf } from "@svm/metrics/internal";
import type { AnyModel } from "@svm/model";
import { Classifier } from "@svm/model";
import type { Answer } from "@svm/model/internal";
import { decideOwnPairs, FittedModel, prepareInput, rowsByClass, withState } from "@svm/model/internal";
import type { Steps } from "@svm/qp/internal";
import { runSteps } from "@svm/qp/internal";
import type { Folds } from "../folds/listed.js";
import { rowsOfFold, testRowsOf } from "../folds/listed.js";
import { selectRows } from "../folds/rows.js";
import type { FitRuntime } from "../runtime/runtime.js";
import { withHeldOutDecisions } from "../runtime/runtime.js";

export interface OutOfFold {
  /** Row after row, as `rowDecisions` lays them out, with NaN where no fold gave one. */
  readonly decisions: Float64Array;
  /** By row, with `null` where no fold gave one. Only with many pairs, whose `decisions` are too few to tell the winner. */
  readonly answers?: readonly (Answer | null)[];
  /** Whether every fit converged. */
  readonly isFinished: boolean;
}

/** A fitted model with its training data. A row that took no part has weight 0. */
export interface Training {
  readonly model: AnyModel;
  readonly X: Rows;
  readonly y: ArrayLike<unknown>;
  readonly weights: Float64Array;
}

/** The rows of a fold may be unfit for a problem that suits them all. Its held-out rows then get no decisions. */
const FOLD_REFUSALS: readonly string[] = ["TOO_FEW_CLASSES", "NU_INFEASIBLE", "NU_TOO_SMALL"];

/** `fitFold` gets weights that are 0 for the held-out rows. Those stay in place, as a precomputed kernel and a GPU need. */
export function* outOfFold(
  training: Training,
  folds: Folds,
  fitFold: (weights: Float64Array, fold: number, count: number) => Steps<AnyModel>,
  runtime: FitRuntime,
  needsAnswers: boolean = false,
): Steps<OutOfFold> {
  const { model, weights } = training;
  const decisions = emptyDecisions(model, weights.length);
  const answers = needsAnswers && hasManyPairs(model) ? new Array<Answer | null>(weights.length).fill(null) : undefined;
  const count = testRowsOf(folds).length;
  let isFinished = true;
  for (let fold = 0; fold < count; fold++) {
    const { train, test } = rowsOfFold(folds, fold);
    const own = new Float64Array(weights.length);
    for (const row of train) own[row] = weights[row];
    try {
      const fitted = yield* fitFold(own, fold, count);
      isFinished &&= fitted.report.converged;
      yield* writeDecisions(training, fitted, test, decisions, runtime);
      if (!answers) continue;
      for (const [k, answer] of Classifier.answersOf(fitted as Classifier, selectRows(training.X, test)).entries())
        answers[test[k]] = answer;
    } catch (error) {
      if (!(error instanceof SvmError && FOLD_REFUSALS.includes(error.code))) throw error;
    }
  }
  return { decisions, answers, isFinished };
}

/**
 * The model's own decisions for its training rows. A row has one from each machine or, where those are pairs of many
 * classes, one from the pair of its own class with each other class.
 */
export function rowDecisions(training: Training, runtime: FitRuntime): Float64Array {
  const { model, weights } = training;
  const decisions = emptyDecisions(model, weights.length);
  runSteps(writeDecisions(training, model, nonZeros(weights), decisions, { ...runtime, gpu: undefined }));
  return decisions;
}

export function hasManyPairs(model: AnyModel): model is Classifier {
  return model.kind === "classifier" && model.state.form !== "linear" && model.classes.length > 2;
}

function emptyDecisions(model: AnyModel, rows: number): Float64Array {
  const width = hasManyPairs(model) ? model.classes.length - 1 : model.state.machines.length;
  return allocate(rows * width, `A table of ${rows}×${width} decisions`).fill(NaN);
}

/** `fitted` may lack some of the model's classes. */
function* writeDecisions(
  { model, X, y, weights }: Training,
  fitted: AnyModel,
  chosen: Int32Array,
  out: Float64Array,
  runtime: FitRuntime,
): Steps<void> {
  const width = out.length / weights.length;
  const rows = prepareInput(fitted.state, selectRows(X, chosen), fitted.runtime);
  const classes = "classes" in fitted ? fitted.classes : [];
  const codes = "classes" in model ? codesOf(classes, model.classes) : range(1);
  if (hasManyPairs(model)) {
    const own = codesOf(
      Array.from(chosen, (row) => y[row] as Label),
      classes,
    );
    for (const [code, places] of rowsByClass(own, classes.length).entries()) {
      if (places.length === 0) continue;
      const table = decideOwnPairs(fitted.state, fitted.runtime, code, classes.length, rows.selectRows(places));
      const columns = codes
        .filter((_, other) => other !== code)
        .map((other) => (other < codes[code] ? other : other - 1));
      scatter(table, pick(chosen, places), columns, out, width);
    }
    return;
  }
  const columns = width === 1 ? range(1) : codes;
  // Two classes have one machine between them, which is neither's against the rest.
  if (columns.length !== fitted.state.machines.length) return;
  const decided = yield* withHeldOutDecisions(withState(fitted, { steps: [] }), rows, chosen, runtime);
  scatter(FittedModel.decisionsOf(decided, rows), chosen, columns, out, width);
}

function scatter(table: Float64Array, rows: Int32Array, columns: Int32Array, out: Float64Array, width: number): void {
  let at = 0;
  for (const row of rows) for (const column of columns) out[row * width + column] = table[at++];
}
