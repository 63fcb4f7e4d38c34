import type { Rows } from "@svm/features";
import type { RuntimeSource } from "@svm/kernels/internal";
import type { Label, LabelSet } from "@svm/metrics";
import { multiLabelReport } from "@svm/metrics";
import { logistic } from "../probability/sigmoid.js";
import { logOddsOf } from "../state/machine.js";
import type { MultiLabelState } from "../state/state.js";
import { checkHasProbabilities, oneMachine, predictsByDecision } from "../state/state.js";
import { Classifier } from "./classifier.js";
import type { ReadyDecisions } from "./fitted-model.js";
import { FittedModel } from "./fitted-model.js";
import type { RankedLabel } from "./top-labels.js";
import { checkTopCount, topLabels } from "./top-labels.js";

/** A model that gives each row any number of labels. It has a machine for each label, which decides on that one alone. */
export class MultiLabelModel<L extends Label = Label, Input extends Rows = Rows> extends FittedModel<
  MultiLabelState<L>,
  L[],
  Input
> {
  /** The labels, sorted. */
  readonly classes: readonly L[];
  #machines: readonly Classifier<boolean>[] | undefined;

  constructor(state: MultiLabelState<L>, runtime: RuntimeSource, ready?: ReadyDecisions) {
    super(state, runtime, ready);
    this.classes = Object.freeze(state.classes);
    Object.freeze(this);
  }

  /** For each row, the labels whose decision is above 0, or whose probability is above ½ if the model predicts by those. */
  predict(X: Input): L[][] {
    const byDecision = predictsByDecision(this.state);
    return this.mapRows(X, (decisions) => {
      const margins = byDecision ? decisions : logOddsOf(this.state.machines, decisions);
      return this.classes.filter((_, k) => margins[k] > 0);
    });
  }

  /** For each row, the `k` best labels, whether or not `predict` gives them. */
  predictTop(X: Input, k: number): RankedLabel<L>[][] {
    checkTopCount(k);
    return this.mapRows(X, (decisions) => topLabels(this.classes, this.#scores(decisions), k));
  }

  /** For each row, each label's probability if the model has those, or else its decision. */
  classScores(X: Input): number[][] {
    return this.mapRows(X, (decisions) => this.#scores(decisions));
  }

  /** For each row, the probability of each label. They need not add up to 1. The fit needs `probability: true`. */
  predictProba(X: Input): number[][] {
    checkHasProbabilities(this.state);
    return this.mapRows(X, (decisions) => this.#probabilities(decisions));
  }

  /** The micro-averaged F1 score. */
  score(X: Input, y: ArrayLike<LabelSet<L>>): number {
    return multiLabelReport(y, this.predict(X)).microF1;
  }

  /** For each label, the model that decides on it, whose classes are false and true. */
  get machines(): readonly Classifier<boolean>[] {
    this.#machines ??= Object.freeze(
      this.classes.map((_, index) => new Classifier(oneMachine(this.state, index, [false, true]), this.runtime)),
    );
    return this.#machines;
  }

  #scores(decisions: Float64Array): number[] {
    return this.state.machines.fields.sigmoid ? this.#probabilities(decisions) : Array.from(decisions);
  }

  #probabilities(decisions: Float64Array): number[] {
    return Array.from(logOddsOf(this.state.machines, decisions), logistic);
  }
}
