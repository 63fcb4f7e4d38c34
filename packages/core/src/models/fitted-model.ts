import { type Matrix, SvmError } from "@svm/linalg";
import { allocate, range } from "@svm/linalg/internal";
import type { SavedModel } from "../formats/save.js";
import type { TableColumn } from "../preprocessing/table/columns.js";
import type { ModelKernel } from "./custom-kernel.js";
import { createDecider, type Decider } from "./decisions.js";
import { type Rows, toFittedWidth } from "./input.js";
import { weightsOf } from "./linear.js";
import { freezeReport, type Report } from "./report.js";
import type { LibsvmHeader, Machine, ModelState, PoolSource } from "./state.js";

interface Internals<State> {
  readonly state: State;
  readonly pool: PoolSource;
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

export function checkKnowsTraining<State extends ModelState>(state: State, member: string): State {
  if (!state.libsvm) return state;
  throw new SvmError("NOT_AVAILABLE", `${member} needs more than a LIBSVM model file holds. Fit the model here.`);
}

/** For what needs dual coefficients together with the training rows that they belong to. */
export function checkHasDual<State extends ModelState>(state: State, member: string): State {
  return checkHasCoefficients(checkKnowsTraining(state, member), member);
}

function checkHasCoefficients<State extends ModelState>(state: State, member: string): State {
  if (state.linear?.hasDual !== false) return state;
  throw new SvmError(
    "NOT_AVAILABLE",
    `${member} needs dual coefficients, which SGD and the perceptron don't keep. Use weights and report.`,
  );
}

/** Runs a model's pipeline steps, which gives the rows that its kernel sees. */
export function prepareInput({ steps, columns, libsvm }: ModelState, X: Rows, pool: PoolSource): Matrix {
  return steps.length === 0
    ? toFittedWidth(X, columns, !!libsvm)
    : (steps.reduce<Rows>((rows, step) => step.transform(rows, pool), X) as Matrix);
}

/** What all models share. A model never changes: the arrays that it hands out are copies. */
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
  #supportVectors: Matrix | undefined;
  #dualCoef: Float64Array | undefined;
  #weights: Float64Array | undefined;

  constructor(state: State, pool: PoolSource) {
    internals.set(this, { state, pool });
    this.report = freezeReport(state.report);
    this.kernel = Object.freeze(state.kernel);
    this.zeroBased = state.zeroBased;
    this.table = state.steps[0]?.table ?? null;
    this.libsvm = structuredClone(state.libsvm ?? null);
    for (const part of [this.libsvm, ...Object.values(this.libsvm ?? {})]) Object.freeze(part);
  }

  /** The rows of the training `X` that are support vectors, rising. */
  get supportIndices(): readonly number[] {
    const { state } = internalsOf(this);
    // A precomputed kernel's rows are known even from a LIBSVM file, by their serial numbers.
    if (state.kernel.type !== "precomputed") checkHasDual(state, "supportIndices");
    this.#supportIndices ??= Object.freeze(Array.from(state.supportIndices));
    return this.#supportIndices;
  }

  /** Those rows, after the pipeline's steps. Sparse if the training `X` was. */
  get supportVectors(): Matrix {
    const { supportVectors, kernel, linear } = checkHasCoefficients(internalsOf(this).state, "supportVectors");
    if (kernel.type === "precomputed" || linear) {
      throw new SvmError(
        "NOT_AVAILABLE",
        `A ${linear ? "linear" : "precomputed"} model does not keep the rows themselves. Use supportIndices.`,
      );
    }
    this.#supportVectors ??= supportVectors.selectRows(range(supportVectors.rows));
    return this.#supportVectors;
  }

  /** αy for each support vector. */
  get dualCoef(): Float64Array {
    checkHasCoefficients(internalsOf(this).state, "dualCoef");
    this.#dualCoef ??= this.onlyMachine("dualCoef").coef.slice();
    return this.#dualCoef;
  }

  get intercept(): number {
    return this.onlyMachine("intercept").intercept;
  }

  /** For the linear kernel: w, with f(x) = w·x + intercept. In a pipeline, x is the row after the steps. */
  get weights(): Float64Array {
    const { state } = internalsOf(this);
    const { kernel, columns } = state;
    this.onlyMachine("weights");
    if (kernel.type !== "linear") {
      throw new SvmError(
        "NOT_AVAILABLE",
        `weights needs the linear kernel, and this model's is ${kernel.type}. Use dualCoef.`,
      );
    }
    if (!this.#weights) {
      const used = weightsOf(state);
      this.#weights = allocate(columns, `A weight for each of ${columns} columns`);
      for (const [position, column] of used.columns.columns.entries())
        this.#weights[column] = used.weights[0][position];
    }
    return this.#weights;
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
    return prepareInput(internalsOf(this).state, X, internalsOf(this).pool);
  }

  /** Takes prepared rows. Entry r × machines + m is machine m's decision for row r. */
  protected decide(rows: Matrix): Float64Array {
    const { state, pool } = internalsOf(this);
    this.#decider ??= createDecider(state, pool);
    return this.#decider(rows);
  }
}
