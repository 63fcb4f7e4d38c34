import type { TableColumn } from "@svm/features";
import { allocate, type Matrix, SvmError } from "@svm/linalg";
import { copyData } from "@svm/linalg/internal";
import type { ModelKernel } from "./custom-kernel.js";
import { createDecider, type Decider } from "./decisions.js";
import { featureNamesOf } from "./feature-names.js";
import { type Rows, toFittedWidth } from "./input.js";
import { lazyCopy } from "./lazy-copy.js";
import { type LinearWeights, weightsOf } from "./linear.js";
import type { Machine } from "./machine.js";
import { freezeReport, type Report } from "./report.js";
import type { SavedModel } from "./save.js";
import {
  type AnyState,
  type DualState,
  isImported,
  type LibsvmHeader,
  type LinearState,
  type ModelState,
  type RuntimeSource,
} from "./state.js";

interface Internals<State> {
  readonly state: State;
  readonly runtime: RuntimeSource;
}

const internals = new WeakMap<object, Internals<ModelState>>();

/** For this package's own functions, which work on a model from outside. */
export function internalsOf<State extends ModelState>(
  model: FittedModel<State>,
  name: string = "model",
): Internals<State> {
  const found = internals.get(model);
  if (found) return found as Internals<State>;
  throw new SvmError("INVALID_MODEL", `${name} must be a model, as returned by fit or loadModel.`);
}

/** A model of the same class, with some of its state replaced. */
export function withState<Fitted extends FittedModel>(model: Fitted, changes: Partial<AnyState>): Fitted {
  const { state, runtime } = internalsOf(model);
  return Reflect.construct(model.constructor, [{ ...state, ...changes }, runtime]);
}

export function checkOneLabel({ kind }: AnyState, member: string): void {
  if (kind === "multi-label")
    throw new SvmError("NOT_AVAILABLE", `${member} is not available for a multi-label model.`);
}

export function checkKnowsTraining(state: ModelState, member: string): DualState | LinearState {
  if (!isImported(state)) return state;
  throw new SvmError(
    "NOT_AVAILABLE",
    `${member} needs information that ${"onnx" in state ? "an ONNX" : "a LIBSVM model"} file does not hold. Fit the model with this library.`,
  );
}

/** For what needs dual coefficients together with the training rows that they belong to. */
export function checkHasDual<State extends ModelState>(state: State, member: string): State & DualState {
  checkHasCoefficients(checkKnowsTraining(state, member), member);
  if (!(state as DualState).lacksRows) return state as State & DualState;
  throw new SvmError("NOT_AVAILABLE", `${member} needs the full model, and this one is compact or reduced.`);
}

function checkHasCoefficients(state: ModelState, member: string): Extract<ModelState, { supportIndices: object }> {
  if ("supportIndices" in state) return state;
  checkKnowsTraining(state, member);
  throw new SvmError(
    "NOT_AVAILABLE",
    `${member} needs dual coefficients, which SGD, the perceptron and a compact model don't keep. Use weights and report.`,
  );
}

/** Runs a model's pipeline steps, which gives the rows that its kernel sees. */
export function prepareInput(state: ModelState, X: Rows, runtime: RuntimeSource): Matrix {
  return state.steps.length === 0
    ? toFittedWidth(X, state.columns, "libsvm" in state)
    : (state.steps.reduce<Rows>((rows, step) => step.transform(rows, runtime), X) as Matrix);
}

/** What all models share. A model never changes: what it hands out is frozen, or a new copy. */
export abstract class FittedModel<State extends ModelState = ModelState> {
  readonly report: Report;
  /** With γ resolved. */
  readonly kernel: ModelKernel;
  /** Whether the training file's indices counted from 0, or `null` if the fit was not told. */
  readonly zeroBased: boolean | null;
  /** What a `TableEncoder` made of each column, or `null` for a model that takes numbers. */
  readonly table: readonly TableColumn[] | null;
  /** The header of the LIBSVM file that the model came from, or `null` for a model that was fitted here. */
  readonly libsvm: LibsvmHeader | null;
  declare protected readonly stateType?: State;
  #decider: Decider | undefined;
  #supportIndices: readonly number[] | undefined;
  #weights: LinearWeights | undefined;
  #featureNames: readonly string[] | undefined;

  constructor(state: State, runtime: RuntimeSource) {
    internals.set(this, { state, runtime });
    this.report = freezeReport(state.report);
    this.kernel = Object.freeze(state.kernel);
    this.zeroBased = state.zeroBased;
    this.table = state.steps[0]?.table ?? null;
    this.libsvm = "libsvm" in state ? copyData(state.libsvm) : null;
    for (const part of [this.libsvm, ...Object.values(this.libsvm ?? {})]) Object.freeze(part);
  }

  /** The rows of the training `X` that are support vectors, in ascending order. */
  get supportIndices(): readonly number[] {
    const state: ModelState = internalsOf(this).state;
    // A precomputed kernel's rows are known even from a LIBSVM file, by their serial numbers.
    const { supportIndices } =
      state.type === "precomputed" || state.type === "libsvm-precomputed"
        ? state
        : checkHasDual(state, "supportIndices");
    this.#supportIndices ??= Object.freeze(Array.from(supportIndices));
    return this.#supportIndices;
  }

  /** Those rows, after the pipeline's steps. Sparse if the training `X` was. Each read gives a new matrix. */
  get supportVectors(): Matrix {
    const state = checkHasCoefficients(internalsOf(this).state, "supportVectors");
    if ("supportVectors" in state) return lazyCopy(state.supportVectors);
    throw new SvmError(
      "NOT_AVAILABLE",
      `A ${state.kernel.type} model does not keep the rows themselves. Use supportIndices.`,
    );
  }

  /** αy for each support vector. Each read makes a copy, so read it once before a loop. */
  get dualCoef(): Float64Array {
    const { machines } = checkHasCoefficients(internalsOf(this).state, "dualCoef");
    this.onlyMachine("dualCoef");
    return machines[0].coef.slice();
  }

  get intercept(): number {
    return this.onlyMachine("intercept").intercept;
  }

  /**
   * For the linear kernel: w, with f(x) = w·x + intercept. In a pipeline, x is the row after the steps. Each read makes
   * a copy, so read it once before a loop.
   */
  get weights(): Float64Array {
    const { state } = internalsOf(this);
    this.onlyMachine("weights");
    this.#weights ??= weightsOf(state);
    const [{ columns }, [used]] = [this.#weights.columns, this.#weights.weights];
    const weights = allocate(state.columns, `A weight for each of ${state.columns} columns`);
    if (columns.length === weights.length) weights.set(used);
    else for (let position = 0; position < columns.length; position++) weights[columns[position]] = used[position];
    return weights;
  }

  /** A name for each entry of `weights`: a table's column, a category, a term of a text, or a number. */
  get featureNames(): readonly string[] {
    this.#featureNames ??= Object.freeze(featureNamesOf(internalsOf(this).state));
    return this.#featureNames;
  }

  protected onlyMachine(member: string): Machine {
    const { machines } = internalsOf(this).state;
    if (machines.length === 1) return machines[0];
    const remedy = `Use machines[k].${member} for one of them, or classScores for all.`;
    throw new SvmError(
      "NOT_AVAILABLE",
      `${member} needs one decision function, and this model has ${machines.length}. ${remedy}`,
    );
  }

  /** The saved form, which `JSON.stringify` calls for. */
  abstract toJSON(): SavedModel;

  protected prepare(X: Rows): Matrix {
    return prepareInput(internalsOf(this).state, X, internalsOf(this).runtime);
  }

  /** Takes prepared rows, or a `run` of them. Entry r × machines + m is machine m's decision for row r. */
  protected decide(rows: Matrix, run?: Int32Array): Float64Array {
    const { state, runtime } = internalsOf(this);
    this.#decider ??= createDecider(state, runtime);
    return this.#decider(run && run.length < rows.rows ? rows.selectRows(run) : rows);
  }
}
