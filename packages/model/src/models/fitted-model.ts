import type { RowFlag, Rows, TableColumn } from "@svm/features";
import type { RuntimeSource } from "@svm/kernels/internal";
import type { Matrix } from "@svm/linalg";
import { allocate, checkOptions, range, SvmError, toMatrix } from "@svm/linalg";
import { copyData } from "@svm/linalg/internal";
import type { ContributionOptions, Contributions } from "../contributions/contributions.js";
import { contributionsOf } from "../contributions/contributions.js";
import type { Decider } from "../decisions/decisions.js";
import { createDecider, isCheckedByDecider, prepareInput } from "../decisions/decisions.js";
import { decideOnGpu } from "../decisions/gpu-decisions.js";
import type { LinearWeights } from "../decisions/linear.js";
import { weightsOf } from "../decisions/linear.js";
import { firstLargest } from "../multiclass/pairs.js";
import type { DeviceHandle } from "../runtime/gpu.js";
import { GPU } from "../runtime/gpu.js";
import { pause, SIGNAL } from "../runtime/signal.js";
import type { ModelKernel } from "../state/custom-kernel.js";
import { featureNamesOf } from "../state/feature-names.js";
import type { Machine } from "../state/machine.js";
import type { Report } from "../state/report.js";
import type { SavedModel } from "../state/saved-form.js";
import { saveState } from "../state/saved-form.js";
import type { Settings } from "../state/settings.js";
import type { DecisionState, LibsvmHeader, ModelState } from "../state/state.js";
import { checkHasCoefficients, checkHasRows } from "../state/state.js";
import { type CheckOptions, flagsOf } from "./check-rows.js";
import { lazyCopy } from "./lazy-copy.js";

/** Decisions held at one time. Many classes have very many pairs. */
const BATCH_DECISIONS = 2 ** 23;

/** Decisions that were worked out beforehand for one `X`, which must not change while they are used. */
export interface ReadyDecisions {
  readonly X: Rows;
  /** `X` after the model's steps. */
  readonly rows: Matrix;
  readonly table: Float64Array;
}

/** For `predictAsync` and `withDecisions`. */
export interface AsyncPredictOptions {
  /** From `openGpu` of `@svm/gpu`. Without it, the calling thread does the work. */
  readonly gpu?: DeviceHandle | undefined;
  /** Ends the work on the GPU. The call then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

/**
 * What all models share. A model never changes: apart from `state`, what it hands out is frozen, or a new copy.
 * `Input` is the type of the rows that it takes, which `trainModel` infers from a table's rows.
 */
export abstract class FittedModel<
  State extends ModelState = ModelState,
  Prediction = unknown,
  Input extends Rows = Rows,
> {
  /** All that the model holds, for code that converts or draws it. Its arrays are the model's own: do not write to them. */
  declare readonly state: State;
  /** The back end and threads that it predicts on. */
  declare readonly runtime: RuntimeSource;
  readonly kind: State["kind"];
  readonly report: Report;
  /** With γ resolved. */
  readonly kernel: ModelKernel;
  /** Whether the training file's indices counted from 0, or `null` if the fit was not told. */
  readonly zeroBased: boolean | null;
  /** What a `TableEncoder` made of each column, or `null` for a model that takes numbers. */
  readonly table: readonly TableColumn[] | null;
  /** The header of the LIBSVM file that the model came from, or `null` for any other model. */
  readonly libsvm: LibsvmHeader | null;
  readonly #ready: ReadyDecisions | undefined;
  #decider: Decider | undefined;
  #supportIndices: readonly number[] | undefined;
  #weights: LinearWeights | undefined;
  #featureNames: readonly string[] | undefined;

  constructor(state: State, runtime: RuntimeSource, ready?: ReadyDecisions) {
    // Not enumerable, so that a printed model stays short.
    Object.defineProperties(this, { state: { value: Object.freeze(state) }, runtime: { value: runtime } });
    this.#ready = ready;
    this.kind = state.kind;
    this.report = frozenCopy(state.report);
    this.kernel = frozenCopy(state.kernel);
    this.zeroBased = state.zeroBased;
    this.table = state.steps[0]?.table ?? null;
    this.libsvm = state.origin.type === "libsvm" ? frozenCopy(state.origin.header) : null;
  }

  /** Entry r × machines + m is machine m's decision for row r. @internal */
  static decisionsOf(model: FittedModel, X: Rows): Float64Array {
    return model.decide(model.prepare(X));
  }

  /** A copy of the model that has its decisions for `X` ready, unless they are too many to hold. @internal */
  static keepingDecisions<Fitted extends FittedModel>(model: Fitted, X: Rows): Fitted {
    const rows = model.prepare(X);
    if (rows.rows * model.state.machines.length > 4 * BATCH_DECISIONS) return model;
    return withReadyDecisions(model, { X, rows, table: model.decide(rows) });
  }

  abstract predict(X: Input): Prediction[];

  /** `predict`, on a `gpu` if one is given. */
  predictAsync(X: Input, options: AsyncPredictOptions = {}): Promise<Prediction[]> {
    return withDecisions(this, X, options, (model) => model.predict(X));
  }

  /**
   * What each column or word adds to each row's decision. They sum to the decision less one constant: a linear model's
   * intercept, or any other model's decision for a typical row.
   */
  contributions(X: Input, options: ContributionOptions = {}): Contributions[] {
    return contributionsOf(this, X, options, () => this.mapRows(X, (decisions) => this.bestOf(decisions)));
  }

  /** What is unlike the training rows in each row, so that its prediction deserves no trust. In the order of the rows. */
  checkRows(X: Input, options: CheckOptions = {}): RowFlag[] {
    return flagsOf(this.state, X, options);
  }

  /** The rows of the training `X` that are support vectors, in ascending order. */
  get supportIndices(): readonly number[] {
    // A precomputed kernel's rows are known even from a LIBSVM file, by their serial numbers.
    if (this.state.form !== "precomputed") checkHasRows(this.state, "supportIndices");
    this.#supportIndices ??= Object.freeze(Array.from(this.state.supportIndices));
    return this.#supportIndices;
  }

  /** Those rows, after the pipeline's steps. Sparse if the training `X` was. Each read gives a new matrix. */
  get supportVectors(): Matrix {
    const state: DecisionState = this.state;
    if (state.form === "kernel") return lazyCopy(state.supportVectors);
    checkHasCoefficients(state, "supportVectors");
    throw new SvmError("NOT_AVAILABLE", `A ${state.form} model does not keep the rows themselves. Use supportIndices.`);
  }

  /** αy for each support vector. Each read makes a copy, so read it once before a loop. */
  get dualCoef(): Float64Array {
    checkHasCoefficients(this.state, "dualCoef");
    return this.onlyMachine("dualCoef").coef.slice();
  }

  get intercept(): number {
    return this.onlyMachine("intercept").intercept;
  }

  /**
   * For the linear kernel: w, with f(x) = w·x + intercept. In a pipeline, x is the row after the steps. Each read makes
   * a copy, so read it once before a loop.
   */
  get weights(): Float64Array {
    const { state } = this;
    this.onlyMachine("weights");
    this.#weights ??= weightsOf(state);
    const { columns } = this.#weights.columns;
    const [used] = this.#weights.weights;
    const weights = allocate(state.columns, `A weight for each of ${state.columns} columns`);
    if (columns.length === weights.length) weights.set(used);
    else for (let position = 0; position < columns.length; position++) weights[columns[position]] = used[position];
    return weights;
  }

  /** A name for each entry of `weights`: a table's column, a category, a term of a text, or a number. */
  get featureNames(): readonly string[] {
    this.#featureNames ??= Object.freeze(featureNamesOf(this.state));
    return this.#featureNames;
  }

  /** How the model was made, which `refit` repeats. `null` for a stream's, an imported one, or one of an earlier release. */
  get settings(): Settings | null {
    return frozenCopy(this.state.settings ?? null);
  }

  /** The saved form, which `JSON.stringify` calls for. */
  toJSON(): SavedModel {
    return saveState(this.state);
  }

  /** The place of the best class or label, from one row's decisions. */
  protected bestOf(decisions: Float64Array): number {
    return firstLargest(Array.from(decisions));
  }

  protected onlyMachine(member: string): Machine {
    const { machines } = this.state;
    if (machines.length === 1) return machines.at(0);
    const remedy = `Use machines[k].${member} for one of them, or classScores for all.`;
    throw new SvmError(
      "NOT_AVAILABLE",
      `${member} needs one decision function, and this model has ${machines.length}. ${remedy}`,
    );
  }

  protected prepare(X: Rows): Matrix {
    if (this.#ready && X === this.#ready.X) return this.#ready.rows;
    return isCheckedByDecider(this.state, X) ? X : prepareInput(this.state, X, this.runtime);
  }

  /** Takes prepared rows. Entry r × machines + m is machine m's decision for row `first` + r. */
  protected decide(rows: Matrix, first: number = 0, end: number = rows.rows): Float64Array {
    const { length } = this.state.machines;
    if (rows === this.#ready?.rows) return this.#ready.table.slice(first * length, end * length);
    // LIBSVM writes a model even for a single class, which has no pair.
    if (length === 0) return new Float64Array(0);
    this.#decider ??= createDecider(this.state, this.runtime);
    return this.#decider(end - first < rows.rows ? rows.selectRows(range(end - first).map((k) => first + k)) : rows);
  }

  /** A result for each row, from the decisions of all the machines. */
  protected mapRows<Result>(X: Rows, fromDecisions: (decisions: Float64Array) => Result): Result[] {
    const { length } = this.state.machines;
    return this.mapBatches(X, (decisions, count) => {
      const results: Result[] = [];
      for (let k = 0; k < count; k++) results.push(fromDecisions(decisions.subarray(k * length, (k + 1) * length)));
      return results;
    });
  }

  /** The same, from the decisions of `count` rows at a time. */
  protected mapBatches<Result>(X: Rows, fromDecisions: (decisions: Float64Array, count: number) => Result[]): Result[] {
    const prepared = this.prepare(X);
    const batchSize = Math.ceil(BATCH_DECISIONS / Math.max(this.state.machines.length, 1));
    // A batch's error would count rows from its own start.
    const rows = prepared === X && prepared.rows > batchSize && !this.#ready ? toMatrix(prepared) : prepared;
    const batches: Result[][] = [];
    for (let first = 0; first < rows.rows; first += batchSize) {
      const end = Math.min(first + batchSize, rows.rows);
      batches.push(fromDecisions(this.decide(rows, first, end), end - first));
    }
    return batches.length === 1 ? batches[0] : ([] as Result[]).concat(...batches);
  }
}

export function checkModel<Fitted extends FittedModel>(model: Fitted, name: string = "model"): Fitted {
  if (model instanceof FittedModel) return model;
  throw new SvmError("INVALID_MODEL", `${name} must be a model, as returned by fit or loadModel.`);
}

/** A model of the same kind, with some of its state replaced. */
export function withState<Fitted extends FittedModel>(model: Fitted, changes: Partial<ModelState>): Fitted {
  return Reflect.construct(model.constructor, [{ ...model.state, ...changes }, model.runtime]);
}

/** A copy that looks these decisions up, so that votes, probabilities and thresholds have one implementation. */
export function withReadyDecisions<Fitted extends FittedModel>(model: Fitted, ready: ReadyDecisions): Fitted {
  return Reflect.construct(model.constructor, [model.state, model.runtime, ready]);
}

/**
 * Works out the model's decisions for `X` on the GPU, and lends `use` a copy of the model that has them ready. So any
 * method or function that is given that copy and the same `X` gets its answer from the GPU.
 */
export async function withDecisions<Fitted extends FittedModel, Result>(
  model: Fitted,
  X: Rows,
  options: AsyncPredictOptions,
  use: (model: Fitted) => Result,
): Promise<Result> {
  const { gpu, signal } = checkOptions("A prediction", options, { gpu: GPU, signal: SIGNAL });
  await pause(signal);
  if (!gpu) return use(model);
  const { state, runtime } = checkModel(model);
  const rows = prepareInput(state, X, runtime);
  const table = await decideOnGpu(state, runtime, rows, gpu.internal, signal);
  return use(table ? withReadyDecisions(model, { X, rows, table }) : model);
}

function frozenCopy<Value>(value: Value): Value {
  const freeze = (part: unknown): void => {
    if (typeof part === "object" && part !== null) Object.values(Object.freeze(part)).forEach(freeze);
  };
  const copy = copyData(value);
  freeze(copy);
  return copy;
}
