import { range, remedy, SvmError } from "@svm/linalg";
import { probabilityAt } from "../calibration/sigmoid.js";
import type { Label } from "../multiclass/labels.js";
import { FittedModel, internalsOf } from "./fitted-model.js";
import type { Rows } from "./input.js";
import { type SavedModel, saveModel } from "./save.js";
import type { MultiLabelState, RuntimeSource } from "./state.js";
import { checkTopCount, type RankedLabel, topLabels } from "./top-labels.js";

/** Decisions held at one time. */
const BATCH_DECISIONS = 2 ** 23;

/** A multi-label model without `score` and `machines`, as `@svm/core/predict` loads it. */
export class BareMultiLabelModel<L extends Label = Label> extends FittedModel<MultiLabelState<L>> {
  readonly kind = "multi-label";
  /** The labels, sorted. */
  readonly classes: readonly L[];

  constructor(state: MultiLabelState<L>, runtime: RuntimeSource) {
    super(state, runtime);
    this.classes = Object.freeze(state.classes);
    Object.freeze(this);
  }

  /** For each row, the labels whose decision is above 0, or whose probability is above ½ if the model has those. */
  predict(X: Rows): L[][] {
    const least = this.#hasProbabilities ? 0.5 : 0;
    return this.#mapRows(X, (scores) => this.classes.filter((_, k) => scores[k] > least));
  }

  /** For each row, the `k` best labels, whether or not `predict` gives them. */
  predictTop(X: Rows, k: number): RankedLabel<L>[][] {
    checkTopCount(k);
    return this.#mapRows(X, (scores) => topLabels(this.classes, scores, k));
  }

  /** For each row, each label's probability if the model has those, or else its decision. */
  classScores(X: Rows): number[][] {
    return this.#mapRows(X, (scores) => Array.from(scores));
  }

  /** For each row, the probability of each label. They need not add up to 1. The fit needs `probability: true`. */
  predictProba(X: Rows): number[][] {
    if (this.#hasProbabilities) return this.classScores(X);
    throw new SvmError("NOT_AVAILABLE", "This model has no probabilities.", [
      remedy("Calibrate them when fitting", "probability", true),
      remedy("Use its raw scores", "classScores"),
    ]);
  }

  toJSON(): SavedModel {
    return saveModel(internalsOf(this).state);
  }

  get #hasProbabilities(): boolean {
    return internalsOf(this).state.machines[0].sigmoid !== null;
  }

  #mapRows<Result>(X: Rows, fromScores: (scores: Float64Array) => Result): Result[] {
    const { machines } = internalsOf(this).state;
    const rows = this.prepare(X);
    const size = Math.ceil(BATCH_DECISIONS / machines.length);
    const all = range(rows.rows);
    const results: Result[] = [];
    for (let first = 0; first < rows.rows; first += size) {
      const decisions = this.decide(rows, all.subarray(first, first + size));
      for (let at = 0; at < decisions.length; at += machines.length) {
        const scores = decisions.subarray(at, at + machines.length);
        for (const [k, { sigmoid }] of machines.entries()) if (sigmoid) scores[k] = probabilityAt(sigmoid, scores[k]);
        results.push(fromScores(scores));
      }
    }
    return results;
  }
}
