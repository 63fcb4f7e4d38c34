import type { Rows } from "@svm/features";
import { kernelBlock } from "@svm/kernels";
import type { RuntimeSource } from "@svm/kernels/internal";
import type { Warning } from "@svm/linalg";
import {
  COUNT,
  checkOptions,
  largestMagnitude,
  numberRule,
  Random,
  range,
  remedy,
  SvmError,
  sum,
  WHOLE,
  warning,
} from "@svm/linalg";
import { createDecider, prepareInput } from "../decisions/decisions.js";
import { linearWeights } from "../decisions/linear.js";
import { smallerForm } from "../formats/compact.js";
import { checkModel } from "../models/fitted-model.js";
import type { AnyModel } from "../models/model.js";
import { createModel } from "../models/model.js";
import type { Machine } from "../state/machine.js";
import type { Report } from "../state/report.js";
import { withoutFigures } from "../state/report.js";
import type { ModelState } from "../state/state.js";
import { agreementOf, shortfallOf } from "./agreement.js";
import type { Vector } from "./centres.js";
import { fitReducedSet, type ReducedSet, type Reducible } from "./fit.js";
import { mostRows, rowsOf, toCsr } from "./sample.js";

/** For `reduceModel`. */
export interface ReduceOptions {
  /** The most vectors that the new model may have. */
  readonly vectors: number;
  /** Steps of gradient descent on the vectors. Unless given, from 200 to 4,000, by what one costs, or none with very many classes. */
  readonly iterations?: number;
  readonly seed?: number;
}

/** The least-squares fits grow as the cube of this. */
const MAX_VECTORS = 2000;
/** One row in this many is set aside, up to a limit, unless that gives too few to judge by. */
const HOLD_OUT_EVERY = 10;
const MOST_HELD_OUT = 2000;
const FEWEST_HELD_OUT = 10;
/** Float32 may move a decision by this share of the largest. */
const FLOAT32_ERROR = 1e-4;

/**
 * A model with at most `vectors` new vectors in place of the support vectors, which decides nearly as the given one does
 * on rows like `X`. It needs no labels. `report.agreement` says how nearly.
 */
export function reduceModel<Fitted extends AnyModel>(model: Fitted, X: Rows, options: ReduceOptions): Fitted {
  const started = performance.now();
  const { state: given, runtime } = checkModel(model);
  const steps = numberRule("a whole number ≥ 0", (value) => Number.isSafeInteger(value) && value >= 0);
  const checked = checkOptions("reduceModel", options, { vectors: COUNT, iterations: steps, seed: WHOLE });
  const { vectors, iterations, seed } = checked;
  if (vectors === undefined)
    throw new SvmError("INVALID_OPTION", "reduceModel needs vectors, such as { vectors: 200 }.");
  const state = checkReducible(given, vectors);
  const rows = prepareInput(state, X, runtime);
  if (rows.rows === 0)
    throw new SvmError("INVALID_DATA", "X has no rows. Give rows like those that the model will see.");
  if (state.supportVectors.rows <= vectors)
    return createModel({ ...state, report: { agreement: 1, ...state.report } }, runtime) as Fitted;

  const random = new Random(seed);
  const order = random.shuffle(range(rows.rows));
  const share = Math.min(Math.floor(rows.rows / HOLD_OUT_EVERY), MOST_HELD_OUT);
  const heldOut = order.subarray(0, share < FEWEST_HELD_OUT ? 0 : share);
  const most = mostRows(rows);
  const set =
    state.kernel.type === "linear"
      ? collapsed(state)
      : fitReducedSet({
          state,
          decide: createDecider(state, runtime),
          rows: [
            ...rowsOf(rows, order.subarray(heldOut.length, heldOut.length + most)),
            ...random.shuffle(without(rowsOf(state.supportVectors), rowsOf(rows, heldOut))).slice(0, most),
          ],
          vectors,
          iterations,
          random,
        });
  const reduced = withPrecision(withReducedSet(state, set), runtime);
  const { labels, ...figures } = agreementOf(state, reduced, runtime, rows, heldOut);
  const report: Report = {
    ...(state.origin.type === "fit" ? reduced.report : state.report),
    iterations: set.iterations,
    seconds: (performance.now() - started) / 1000,
    ...figures,
    warnings: warningsOf(state, shortfallOf({ ...figures, labels })),
  };
  return createModel({ ...reduced, report }, runtime) as Fitted;
}

function checkReducible(state: ModelState, vectors: number): Reducible {
  if (state.form === "linear")
    throw new SvmError("NOT_AVAILABLE", "A linear model predicts from its weights, so it has no vectors to reduce.", [
      remedy("To make its file smaller, leave out its dual coefficients when saving it", "compact", true),
    ]);
  if (state.form !== "kernel" || state.kernel.type === "function")
    throw new SvmError(
      "NOT_AVAILABLE",
      `A reduced set is made of new points, at which a ${state.kernel.type} kernel is not known. Fit with a built-in kernel.`,
    );
  const { kernel, machines, supportVectors } = state;
  if (supportVectors.rows <= vectors) return state as Reducible;
  if (kernel.type === "linear" && vectors < machines.length)
    throw new SvmError("INVALID_OPTION", "With the linear kernel, each machine becomes exactly one vector, its w.", [
      remedy("Allow as many vectors as machines", "vectors", machines.length),
    ]);
  if (kernel.type !== "linear" && vectors > MAX_VECTORS)
    throw new SvmError("TOO_LARGE", `A reduced set can have at most ${MAX_VECTORS} vectors.`, [
      remedy("Ask for fewer", "vectors", MAX_VECTORS),
    ]);
  return state as Reducible;
}

/** The support vectors are mostly rows of `X`, and those that were set aside must not come back in. */
function without(rows: readonly Vector[], others: readonly Vector[]): Vector[] {
  const checksum = ({ columns, values }: Vector): number =>
    values.reduce((total, value, k) => total + value * Math.sqrt(columns[k] + 2), 0);
  const taken = new Set(others.map(checksum));
  return rows.filter((row) => !taken.has(checksum(row)));
}

function collapsed({ supportVectors, machines }: Reducible): ReducedSet {
  const { columns, weights } = linearWeights(supportVectors, machines);
  return {
    vectors: toCsr(
      weights.map((values) => ({ columns: columns.columns, values })),
      supportVectors.cols,
    ),
    machines: Array.from(machines, ({ intercept }, k) => ({
      support: Int32Array.of(k),
      coef: Float64Array.of(1),
      intercept,
    })),
    iterations: 0,
  };
}

/** The probabilities and the threshold carry over, since the decisions do. Intervals and sure rows would claim too much. */
function withReducedSet(state: Reducible, set: ReducedSet): Reducible {
  const used = Int32Array.from(new Set(set.machines.flatMap(({ support }) => [...support]))).sort();
  const places = new Int32Array(set.vectors.rows);
  for (const [place, vector] of used.entries()) places[vector] = place;
  const supportVectors = smallerForm(set.vectors.selectRows(used));
  const gram =
    state.kernel.type === "linear" ? undefined : kernelBlock(supportVectors, supportVectors, { kernel: state.kernel });
  const { backend: _backend, ...kept } = withoutFigures(state.report);
  const report: Report = { ...kept, converged: false, stopReason: "maxIterations", solver: "reduced-set" };
  const machines = state.machines.map((machine, index): Machine => {
    const { coef, intercept } = set.machines[index];
    const support = set.machines[index].support.map((vector) => places[vector]);
    const normSquared = machine.normSquared === null || !gram ? machine.normSquared : normOf(gram, support, coef);
    return {
      ...machine,
      support,
      coef,
      intercept,
      total: sum(coef),
      normSquared,
      report,
    };
  });
  const own =
    state.origin.type === "fit" ? { report, rowWeights: null, hasRows: false } : { trainingRows: used.length };
  return {
    ...state,
    ...own,
    ...(state.kind === "regressor" && { intervals: undefined }),
    ...(state.kind === "classifier" && { sure: undefined }),
    machines,
    supportVectors,
    supportIndices: range(used.length),
  } as Reducible;
}

function normOf(
  { cols, data }: { cols: number; data: Float64Array },
  support: Int32Array,
  coef: Float64Array,
): number | null {
  let total = 0;
  for (let i = 0; i < coef.length; i++)
    for (let j = 0; j < coef.length; j++) total += coef[i] * coef[j] * data[support[i] * cols + support[j]];
  return total >= 0 ? total : null;
}

/** The new coefficients may be larger than the old and cancel, so float32 is kept only if it still does. */
function withPrecision(state: Reducible, runtime: RuntimeSource): Reducible {
  if (state.precision === "f64") return state;
  const exact = { ...state, precision: "f64" as const };
  const probes = state.supportVectors.selectRows(range(Math.min(state.supportVectors.rows, 16)));
  const [rough, wanted] = [state, exact].map((own) => createDecider(own, runtime)(probes));
  const error = largestMagnitude(rough.map((decision, k) => decision - wanted[k]));
  return error <= FLOAT32_ERROR * largestMagnitude(wanted) ? state : exact;
}

function warningsOf(state: Reducible, shortfall: string | undefined): Warning[] {
  const warnings: Warning[] = [];
  if (shortfall)
    warnings.push(
      warning(
        "LOW_AGREEMENT",
        `The reduced model ${shortfall}.`,
        remedy("Keep more of the full model's vectors", "vectors"),
      ),
    );
  if (state.kind === "regressor" && state.intervals)
    warnings.push(
      warning(
        "INTERVALS_DROPPED",
        "The reduced model has no intervals, since they were calibrated on the full one's errors.",
      ),
    );
  if (state.kind === "classifier" && state.sure)
    warnings.push(
      warning(
        "SURE_DROPPED",
        "The reduced model calls no row sure, since the cut-off was set on the full one's scores.",
      ),
    );
  return warnings;
}
