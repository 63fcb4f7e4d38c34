import type { Rows, Transformer } from "@svm/features";
import { describe, remedy, SvmError } from "@svm/linalg";
import type { Label, LabelSet } from "@svm/metrics";
import { checkLabelSets, compareLabels } from "@svm/metrics/internal";
import type { AnyModel } from "@svm/model";
import { Classifier, MultiLabelModel } from "@svm/model";
import type { DecisionState } from "@svm/model/internal";
import { checkModel, oneMachine } from "@svm/model/internal";
import type { Steps } from "@svm/qp/internal";
import type { FoldSetting } from "../calibration/learner.js";
import type { FitRuntime } from "../runtime/runtime.js";
import type { FitOptions } from "../training/options.js";
import { FitSeries } from "../training/series.js";
import { checkClassCount } from "./classes.js";
import { type AsyncFits, Estimator, type Fits } from "./estimator.js";
import { joinMachines } from "./join-machines.js";
import { Pipeline } from "./pipeline.js";
import { checkFitInput } from "./start.js";

/** Learns any number of labels for each row, with one fit of a classifier for each label. */
export class MultiLabel extends Estimator {
  /** `name` and `options` are those of the classifier. */
  readonly name: string;
  readonly kind = "multi-label";
  readonly options: Estimator["options"];
  /** If it was given a pipeline: the steps, which are fitted once for all the labels. */
  override readonly steps: readonly [...Transformer[], Estimator] | undefined;
  declare readonly fit: Fits["multi-label"] & Fits["any"];
  declare readonly fitAsync: AsyncFits["multi-label"] & AsyncFits["any"];
  readonly #classifier: Estimator;
  /** Those steps as a pipeline, which ends in a `MultiLabel` of the bare classifier. */
  readonly #pipeline: Estimator | undefined;

  constructor(classifier: Estimator) {
    super();
    if (!(classifier instanceof Estimator) || classifier.kind !== "classifier") {
      const found = classifier instanceof Estimator ? `a ${classifier.kind} estimator` : describe(classifier);
      throw new SvmError("INVALID_OPTION", `MultiLabel takes a classifier, such as new LinearSVC(), got ${found}.`);
    }
    this.name = classifier.name;
    this.options = classifier.options;
    const { steps } = classifier;
    this.#classifier = classifier;
    this.#pipeline =
      steps && new Pipeline([...(steps.slice(0, -1) as Transformer[]), new MultiLabel(steps.at(-1) as Estimator)]);
    this.steps = this.#pipeline?.steps;
    Object.freeze(this);
  }

  override fitInSteps(X: Rows, y: ArrayLike<LabelSet>, options: FitOptions, runtime: FitRuntime): Steps<AnyModel> {
    return this.#pipeline?.fitInSteps(X, y, options, runtime) ?? fitLabels(this.#classifier, X, y, options, runtime);
  }

  override forFolds(X: Rows, y: ArrayLike<unknown>, weights: Float64Array): FoldSetting<Estimator> {
    return this.#pipeline?.forFolds(X, y, weights) ?? super.forFolds(X, y, weights);
  }
}

function* fitLabels(
  classifier: Estimator,
  rows: Rows,
  y: ArrayLike<LabelSet>,
  options: FitOptions,
  runtime: FitRuntime,
): Steps<AnyModel> {
  const series = new FitSeries(options.onProgress, runtime);
  const { X, sampleWeights } = checkFitInput(rows, options);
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

  const parts: (DecisionState | undefined)[] = classes.map(() => undefined);
  for (const [index, label] of classes.entries()) {
    const members = rowsByLabel.get(label) as Set<number>;
    if (members.size === counted) continue;
    const hasLabel = Array.from(sampleWeights, (_, row) => members.has(row));
    const { onProgress, runtime: own } = series.next(1 / classes.length, series.secondsLeft);
    const warmStart = startFor(options.warmStart, label);
    parts[index] = (yield* naming(
      label,
      classifier.fitInSteps(X, hasLabel, { ...options, warmStart, onProgress }, own),
    )).state;
  }
  series.end();
  return new MultiLabelModel({ ...joinMachines(parts, X, series.seconds), kind: "multi-label", classes }, runtime.cpu);
}

/** That label's machine of an earlier model, if it has one. */
function startFor(earlier: AnyModel | undefined, label: Label): AnyModel | undefined {
  if (!earlier) return undefined;
  const { state, runtime } = checkModel(earlier, "warmStart");
  if (state.kind !== "multi-label")
    throw new SvmError("INVALID_OPTION", `warmStart is a ${state.kind} model, and this fit makes a multi-label one.`, [
      remedy("Leave it out"),
    ]);
  const index = state.classes.indexOf(label);
  return index < 0 ? undefined : new Classifier(oneMachine(state, index, [false, true]), runtime);
}

function* naming(label: Label, fit: Steps<AnyModel>): Steps<AnyModel> {
  try {
    return yield* fit;
  } catch (error) {
    throw error instanceof SvmError
      ? new SvmError(error.code, `For the label ${describe(label)}: ${error.finding}`, error)
      : error;
  }
}
