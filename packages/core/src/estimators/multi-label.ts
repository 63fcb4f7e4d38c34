import type { Transformer } from "@svm/features";
import { describe, remedy, SvmError } from "@svm/linalg";
import { runSteps, type Steps } from "@svm/qp/internal";
import { oneMachine } from "../models/bare-classifier.js";
import { Classifier } from "../models/classifier.js";
import { internalsOf } from "../models/fitted-model.js";
import type { Rows } from "../models/input.js";
import { joinMachines } from "../models/join-machines.js";
import { type AnyModel, createModel, type Model } from "../models/model.js";
import type { AnyState, DualState, LinearState } from "../models/state.js";
import { checkLabelSets, type LabelSet } from "../multiclass/label-sets.js";
import { compareLabels, type Label } from "../multiclass/labels.js";
import type { GpuSession } from "../runtime/gpu.js";
import { runtimeSource } from "../runtime/runtime.js";
import { now } from "../training/job.js";
import type { FitOptions } from "../training/options.js";
import { checkClassCount } from "./classes.js";
import { type AsyncFits, Estimator, type Fits } from "./estimator.js";
import { fitWith } from "./fit-with.js";
import { Pipeline } from "./pipeline.js";
import { checkFitInput } from "./start.js";

/** What a label gets whose turn comes after the time limit. */
const LEAST_SECONDS = 1e-4;

/** Learns any number of labels for each row, with one fit of a classifier for each label. */
export class MultiLabel extends Estimator {
  /** `name` and `options` are those of the classifier. */
  readonly name: string;
  readonly kind = "multi-label";
  readonly options: Estimator["options"];
  /** If it was given a pipeline: the steps, which are fitted once for all the labels. */
  override readonly steps: readonly [...Transformer[], Estimator] | undefined;
  readonly fit: Fits["multi-label"] & Fits["any"];
  declare readonly fitAsync: AsyncFits["multi-label"] & AsyncFits["any"];
  /** The pipeline that ends in a `MultiLabel`, or else the classifier. */
  readonly #inner: Estimator;

  constructor(classifier: Estimator) {
    super();
    if (!(classifier instanceof Estimator) || classifier.kind !== "classifier") {
      const found = classifier instanceof Estimator ? `a ${classifier.kind} estimator` : describe(classifier);
      throw new SvmError("INVALID_OPTION", `MultiLabel takes a classifier, such as new LinearSVC(), got ${found}.`);
    }
    ({ name: this.name, options: this.options } = classifier);
    const { steps } = classifier;
    const pipeline =
      steps && new Pipeline([...(steps.slice(0, -1) as Transformer[]), new MultiLabel(steps.at(-1) as Estimator)]);
    this.steps = pipeline?.steps;
    this.#inner = pipeline ?? classifier;
    this.fit = ((X: Rows, y: ArrayLike<LabelSet>, options: FitOptions = {}): AnyModel =>
      runSteps(this.internalFit(X, y, options))) as this["fit"];
    Object.freeze(this);
  }

  override internalFit(X: Rows, y: ArrayLike<unknown>, options: FitOptions, session?: GpuSession): Steps<Model> {
    if (this.steps) return fitWith(session, this.#inner, X, y as ArrayLike<Label>, options);
    return fitLabels(this.#inner, X, y as ArrayLike<LabelSet>, options, session);
  }
}

function* fitLabels(
  classifier: Estimator,
  rows: Rows,
  y: ArrayLike<LabelSet>,
  options: FitOptions,
  session: GpuSession | undefined,
): Steps<Model> {
  const { X, sampleWeights, started } = checkFitInput(rows, options);
  checkLabelSets(y, X.rows);
  const rowsByLabel = new Map<Label, Set<number>>();
  for (let row = 0; row < X.rows; row++)
    for (const label of sampleWeights[row] > 0 ? y[row] : [])
      rowsByLabel.set(label, (rowsByLabel.get(label) ?? new Set()).add(row));
  const classes = [...rowsByLabel.keys()].sort(compareLabels);
  const counted = sampleWeights.filter((weight) => weight > 0).length;
  if ([...rowsByLabel.values()].every(({ size }) => size === counted))
    throw new SvmError("TOO_FEW_CLASSES", "Every row has the same labels, so there is nothing to learn.");
  if (classes.length > 1) checkClassCount(classes);

  const { timeLimit } = classifier.options;
  let iterations = 0;
  const parts: (DualState | LinearState | undefined)[] = classes.map(() => undefined);
  for (const [index, label] of classes.entries()) {
    const members = rowsByLabel.get(label) as Set<number>;
    if (members.size === counted) continue;
    const left = Math.max((timeLimit ?? 0) - (now() - started) / 1000, LEAST_SECONDS);
    const own: Estimator =
      timeLimit === undefined
        ? classifier
        : Reflect.construct(classifier.constructor, [{ ...classifier.options, timeLimit: left }]);
    const onProgress: FitOptions["onProgress"] = (progress) =>
      options.onProgress?.({
        ...progress,
        fraction: (index + progress.fraction) / (classes.length + 1),
        iterations: iterations + progress.iterations,
        seconds: (now() - started) / 1000,
      });
    const model = yield* naming(
      label,
      fitWith(
        session,
        own,
        X,
        Array.from(sampleWeights, (_, row) => members.has(row)),
        {
          ...options,
          warmStart: startFor(options.warmStart, label),
          onProgress: options.onProgress && onProgress,
        },
      ),
    );
    iterations += model.report.iterations;
    parts[index] = internalsOf<AnyState>(model).state as DualState | LinearState;
  }
  const seconds = (now() - started) / 1000;
  options.onProgress?.({ fraction: 1, iterations, violation: 0, seconds });
  const state = { ...joinMachines(parts, X, seconds), kind: "multi-label" as const, classes };
  return createModel(state, runtimeSource(classifier.options));
}

/** That label's machine of an earlier model, if it has one. */
function startFor(earlier: Model | undefined, label: Label): Model | undefined {
  if (!earlier) return undefined;
  const { state, runtime } = internalsOf<AnyState>(earlier, "warmStart");
  if (state.kind !== "multi-label")
    throw new SvmError("INVALID_OPTION", `warmStart is a ${state.kind} model, and this fit makes a multi-label one.`, [
      remedy("Leave it out"),
    ]);
  const index = state.classes.indexOf(label);
  return index < 0 ? undefined : new Classifier(oneMachine(state, index, [false, true]), runtime);
}

function* naming(label: Label, fit: Steps<Model>): Steps<Model> {
  try {
    return yield* fit;
  } catch (error) {
    throw error instanceof SvmError
      ? new SvmError(error.code, `For the label ${describe(label)}: ${error.finding}`, error)
      : error;
  }
}
