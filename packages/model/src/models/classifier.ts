import type { Rows } from "@svm/features";
import type { RuntimeSource } from "@svm/kernels/internal";
import { describe, remedy, SvmError, warning } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { checkLabels, checkScorable } from "@svm/metrics/internal";
import { trainingFits } from "../decisions/training-fit.js";
import { countVotes, firstLargest, pairAt, pairPlace, votesWithConfidence } from "../multiclass/pairs.js";
import { restProbabilities } from "../multiclass/rest.js";
import { couple, coupleInOrder } from "../probability/coupling.js";
import { logistic } from "../probability/sigmoid.js";
import { generate, logOddsOf } from "../state/machine.js";
import { withWarnings } from "../state/report.js";
import { withoutThresholdRules } from "../state/settings.js";
import type { ClassifierState } from "../state/state.js";
import { checkHasProbabilities, checkIsFitted, libsvmOrder, oneMachine, predictsByDecision } from "../state/state.js";
import type { Sureness } from "../state/sure.js";
import type { Threshold, ThresholdInput } from "../state/threshold.js";
import { labelAt, toThreshold } from "../state/threshold.js";
import type { RowExplanation } from "./explain.js";
import { explainRows } from "./explain.js";
import type { ReadyDecisions } from "./fitted-model.js";
import { FittedModel, withState } from "./fitted-model.js";
import { checkTopCount, type RankedLabel, topLabels } from "./top-labels.js";

/** A row's prediction, and by how much that class leads its nearest rival. */
export interface Answer {
  readonly label: Label;
  readonly lead: number;
}

/** A fitted classifier: a machine for each pair of classes, or from a linear estimator for each class against the rest. */
export class Classifier<L extends Label = Label, Input extends Rows = Rows> extends FittedModel<
  ClassifierState<L>,
  L,
  Input
> {
  /** Sorted: numbers by value, strings by code point. */
  readonly classes: readonly L[];
  /** The decision at which `predict` changes class, if `withThreshold` has set one. */
  readonly threshold: Threshold<L> | null;
  /** The classes' places in the order that breaks ties, if LIBSVM's rules hold. */
  readonly #order: readonly number[] | undefined;
  readonly #byDecision: boolean;
  #machines: readonly Classifier[] | undefined;

  constructor(state: ClassifierState<L>, runtime: RuntimeSource, ready?: ReadyDecisions) {
    super(state, runtime, ready);
    this.classes = Object.freeze(state.classes);
    this.threshold = state.threshold ? Object.freeze(state.threshold) : null;
    this.#byDecision = predictsByDecision(state);
    this.#order = libsvmOrder(state);
    Object.freeze(this);
  }

  /** For `predictWithScores` and `trainModel`. */
  static answersOf(model: Classifier, X: Rows): Answer[] {
    return model.mapRows(X, (decisions) => {
      const best = model.bestOf(decisions);
      return { label: model.classes[best], lead: model.#lead(decisions, best) };
    });
  }

  /** Which rows `predictWithScores` calls sure, if the model was trained with `minAccuracy`. */
  get sure(): Sureness | null {
    return this.state.sure ? { ...this.state.sure } : null;
  }

  predict(X: Input): L[] {
    const { threshold, classes } = this;
    if (classes.length === 2 && this.#byDecision && !this.#order && !threshold)
      return labelsBySign(this.decisionFunction(X), classes);
    if (classes.length > 2 && this.#byDecision && this.state.form === "linear")
      return this.mapBatches(X, (decisions) => labelsByLargest(decisions, classes));
    return this.mapRows(X, (decisions) => classes[this.bestOf(decisions)]);
  }

  /** For each row, the `k` best classes, or all if there are fewer. The first is what `predict` gives, and the scores are those of `classScores`. */
  predictTop(X: Input, k: number): RankedLabel<L>[][] {
    checkTopCount(k);
    return this.mapRows(X, (decisions) => {
      const ranked = topLabels(this.classes, this.#scores(decisions), Infinity, this.#order);
      const winner = this.classes[this.bestOf(decisions)];
      return ranked.sort((a, b) => Number(b.label === winner) - Number(a.label === winner)).slice(0, k);
    });
  }

  /** The share of rows predicted right. */
  score(X: Input, y: ArrayLike<L>): number {
    const predicted = this.predict(X);
    checkLabels(y, checkScorable(predicted.length));
    if (typeof y[0] !== typeof this.classes[0]) {
      const found = `y has ${typeof y[0]}s such as ${describe(y[0])}, but the classes are ${typeof this.classes[0]}s`;
      throw new SvmError("INVALID_DATA", `${found}. Convert the labels, or none can match.`);
    }
    return predicted.filter((label, row) => label === y[row]).length / predicted.length;
  }

  /** For two classes: f(x) for each row, positive for `classes[1]`. */
  decisionFunction(X: Input): Float64Array {
    this.onlyMachine("decisionFunction");
    return this.decide(this.prepare(X));
  }

  /** For each row, each class's probability if the model has those, else its votes or a linear model's decision. scikit-learn's SVC always gives votes. The first largest is what `predict` gives, except that neither a threshold nor class weights move probabilities. */
  classScores(X: Input): number[][] {
    return this.mapRows(X, (decisions) => this.#scores(decisions));
  }

  /** For each row, the probability of each class. The fit needs `probability: true`. */
  predictProba(X: Input): number[][] {
    if (this.classes.length > 1) checkHasProbabilities(this.state);
    return this.mapRows(X, (decisions) => this.#probabilities(decisions));
  }

  /** For two classes: 1/‖w‖, the distance from the boundary to either margin, in the kernel's feature space. */
  get margin(): number {
    const { normSquared } = this.onlyMachine("margin");
    if (normSquared !== null) return 1 / Math.sqrt(normSquared);
    checkIsFitted(this.state, "margin");
    throw new SvmError(
      "NOT_AVAILABLE",
      "The kernel is not positive semidefinite, so there are no distances. Use decisionFunction.",
    );
  }

  /** For two classes: |f(x)|/‖w‖, each row's distance to the boundary in the kernel's feature space. */
  distance(X: Input): Float64Array {
    this.onlyMachine("distance");
    const { margin } = this;
    return this.decisionFunction(X).map((decision) => (decision === 0 ? 0 : Math.abs(decision) * margin));
  }

  /** For each row, the decisions of the pairs (0,1), (0,2) … (1,2) …, positive for the later class. */
  pairwiseDecisions(X: Input): number[][] {
    if (this.state.form === "linear" && this.classes.length > 2) {
      throw new SvmError(
        "NOT_AVAILABLE",
        "A linear model is one-vs-rest, so it has no pairwise decisions. Use classScores.",
      );
    }
    return this.mapRows(X, (decisions) => Array.from(decisions));
  }

  /** A two-class model for each pair, in the order of `pairwiseDecisions`. A linear model has one for each class, whose labels are false and true. */
  get machines(): readonly Classifier[] {
    const { state, runtime, classes } = this;
    const machineAt = (index: number): Classifier => {
      const own: Label[] =
        state.form === "linear" ? [false, true] : pairAt(index, classes.length).map((code) => classes[code]);
      return new Classifier(oneMachine(state, index, own), runtime);
    };
    this.#machines ??= Object.freeze(classes.length === 2 ? [this] : [...generate(state.machines.length, machineAt)]);
    return this.#machines;
  }

  /**
   * For two classes: a model that predicts `classes[1]` where the decision is at least this number. It also takes what
   * `chooseThreshold` returns. Decisions and probabilities stay as they are. `sure` is lost, since it was for the old threshold,
   * and `report.warnings` then says so.
   */
  withThreshold(threshold: ThresholdInput): this {
    const { sure, report, settings } = this.state;
    const finding = "The model calls no row sure, since the cut-off was set for another threshold.";
    return withState(this, {
      threshold: toThreshold(threshold, this.classes),
      sure: undefined,
      settings: withoutThresholdRules(settings),
      report: sure
        ? withWarnings(report, [warning("SURE_DROPPED", finding, remedy("Refit it for a new one"))])
        : report,
    });
  }

  /** For two classes: α, ξ and the KKT state of each training row. */
  explain(X: Input, y: ArrayLike<L>): RowExplanation[] {
    this.onlyMachine("explain");
    const { state, runtime } = this;
    const { fitOf, decisions } = trainingFits(state, runtime, X, y);
    // The squared hinge puts no upper bound on α.
    const isUnbounded = state.form === "linear" && state.objective?.loss === "squaredHinge";
    return explainRows(isUnbounded ? { ...fitOf(0), C: Infinity } : fitOf(0), decisions);
  }

  /** The place of the class that `predict` gives. */
  protected override bestOf(decisions: Float64Array): number {
    const { threshold, classes } = this;
    if (threshold) return classes.indexOf(labelAt(threshold, classes, decisions[0]));
    return firstLargest(this.#byDecision ? this.#votes(decisions) : this.#probabilities(decisions), this.#order);
  }

  /** In the scores that chose the class, or where there are many pairs, in the closest of its own. */
  #lead(decisions: Float64Array, best: number): number {
    const { threshold, classes, state } = this;
    const scores = this.#byDecision || threshold ? decisions : logOddsOf(state.machines, decisions);
    if (classes.length === 2) return (2 * best - 1) * (scores[0] - (threshold?.decision ?? 0));
    const leadOver = (other: number): number =>
      state.form === "linear"
        ? scores[best] - scores[other]
        : Math.sign(best - other) * decisions[pairPlace(best, other, classes.length)];
    return classes.reduce((least, _, other) => (other === best ? least : Math.min(least, leadOver(other))), Infinity);
  }

  #scores(decisions: Float64Array): number[] {
    const isRaw = this.#byDecision && !(this.state.byDecision && this.state.machines.fields.sigmoid);
    return isRaw ? this.#votes(decisions) : this.#probabilities(decisions);
  }

  /** A linear model has each class's decision in their place. */
  #votes(given: Float64Array): number[] {
    const { threshold, classes } = this;
    const decisions = threshold ? given.map((f) => f - threshold.decision) : given;
    if (classes.length === 1) return [1];
    if (this.state.form !== "linear") return countVotes(decisions, classes.length, this.#order);
    return classes.length === 2 ? [-decisions[0], decisions[0]] : Array.from(decisions);
  }

  #probabilities(decisions: Float64Array): number[] {
    const { form, origin, machines } = this.state;
    const count = this.classes.length;
    if (count === 1) return [1];
    const sigmoids = origin.type === "onnx" && origin.classSigmoids;
    if (sigmoids) {
      const scores = votesWithConfidence(decisions, count);
      return restProbabilities(Float64Array.from(sigmoids, ({ slope, offset }, k) => slope * scores[k] + offset));
    }
    const logOdds = logOddsOf(machines, decisions);
    if (form === "linear" && count > 2) return restProbabilities(logOdds);
    const later = logOdds.map(logistic);
    return this.#order ? coupleInOrder(later, this.#order, origin.type === "onnx") : couple(later, count);
  }
}

function labelsBySign<L>(decisions: Float64Array, classes: readonly L[]): L[] {
  const [negative, positive] = classes;
  const labels = new Array<L>(decisions.length).fill(negative);
  for (let row = 0, count = labels.length; row < count; row++) if (decisions[row] > 0) labels[row] = positive;
  return labels;
}

function labelsByLargest<L>(decisions: Float64Array, classes: readonly L[]): L[] {
  const count = classes.length;
  const labels = new Array<L>(decisions.length / count);
  for (let row = 0, first = 0; row < labels.length; row++, first += count) {
    let best = first;
    for (let at = first + 1; at < first + count; at++) if (decisions[at] > decisions[best]) best = at;
    labels[row] = classes[best - first];
  }
  return labels;
}
