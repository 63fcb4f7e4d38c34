import { describe, range, remedy, SvmError } from "@svm/linalg";
import { couple, coupleInOrder } from "../calibration/coupling.js";
import { probabilityAt, type Sigmoid } from "../calibration/sigmoid.js";
import { checkScorable } from "../metrics/scorable.js";
import { checkLabels, type Label } from "../multiclass/labels.js";
import { countVotes, firstLargest, pairAt } from "../multiclass/pairs.js";
import { restProbabilities } from "../multiclass/rest.js";
import { checkKnowsTraining, FittedModel, internalsOf } from "./fitted-model.js";
import type { Rows } from "./input.js";
import { type SavedModel, saveModel } from "./save.js";
import { type ClassifierState, isLinear, type ModelState, type RuntimeSource } from "./state.js";
import { labelAt, type Threshold } from "./threshold.js";
import { checkTopCount, type RankedLabel, topLabels } from "./top-labels.js";

/** Decisions held at one time. Many classes have very many pairs. */
const BATCH_DECISIONS = 2 ** 23;

/** A classifier without `explain`, `contributions` and `withThreshold`, as `@svm/core/predict` loads it: a machine for each pair of classes, or from a linear estimator for each class against the rest. */
export class BareClassifier<L extends Label = Label> extends FittedModel<ClassifierState<L>> {
  readonly kind = "classifier";
  /** Sorted: numbers by value, strings by code point. */
  readonly classes: readonly L[];
  /** The decision at which `predict` changes class, if `withThreshold` has set one. */
  readonly threshold: Threshold<L> | null;
  /** The classes' places, in the order of the file that the model came from, if LIBSVM's rules hold for it. */
  readonly #order: readonly number[] | undefined;
  readonly #byVotes: boolean;
  #machines: readonly this[] | undefined;

  constructor(state: ClassifierState<L>, runtime: RuntimeSource) {
    super(state, runtime);
    this.classes = Object.freeze(state.classes);
    this.threshold = state.threshold ? Object.freeze(state.threshold) : null;
    this.#byVotes = "onnx" in state && state.onnx.byVotes;
    const labels = this.#byVotes ? state.classes : this.libsvm?.labels;
    this.#order = labels?.map((label) => state.classes.indexOf(label as L));
    Object.freeze(this);
  }

  predict(X: Rows): L[] {
    const { threshold } = this;
    if (threshold) return Array.from(this.decisionFunction(X), (f) => labelAt(threshold, this.classes, f));
    const { machines } = internalsOf(this).state;
    if (machines.length === 1 && !machines[0].sigmoid && !this.#order)
      return labelsBySign(this.decisionFunction(X), this.classes);
    return this.#mapRows(X, (decisions) => this.classes[firstLargest(this.#scores(decisions), this.#order)]);
  }

  /** For each row, the `k` best classes, or all if there are fewer. The first is what `predict` gives, and the scores are those of `classScores`. */
  predictTop(X: Rows, k: number): RankedLabel<L>[][] {
    checkTopCount(k);
    const { classes, threshold } = this;
    if (threshold)
      return this.#mapRows(X, (decisions) => {
        const [scores, first] = [this.#scores(decisions), classes.indexOf(labelAt(threshold, classes, decisions[0]))];
        return [first, 1 - first].slice(0, k).map((place) => ({ label: classes[place], score: scores[place] }));
      });
    return this.#mapRows(X, (decisions) => topLabels(this.classes, this.#scores(decisions), k, this.#order));
  }

  /** The share of rows predicted right. */
  score(X: Rows, y: ArrayLike<L>): number {
    const predicted = this.predict(X);
    checkLabels(y, checkScorable(predicted.length));
    if (typeof y[0] !== typeof this.classes[0]) {
      const found = `y has ${typeof y[0]}s such as ${describe(y[0])}, but the classes are ${typeof this.classes[0]}s`;
      throw new SvmError("INVALID_DATA", `${found}. Convert the labels, or none can match.`);
    }
    return predicted.filter((label, row) => label === y[row]).length / predicted.length;
  }

  /** For two classes: f(x) for each row, positive for `classes[1]`. */
  decisionFunction(X: Rows): Float64Array {
    this.onlyMachine("decisionFunction");
    return this.decide(this.prepare(X));
  }

  /** For each row, each class's probability if the model has those, else its votes or a linear model's decision. scikit-learn's SVC always gives votes. The first largest is what `predict` gives, except that a threshold does not move probabilities. */
  classScores(X: Rows): number[][] {
    return this.#mapRows(X, (decisions) => this.#scores(decisions));
  }

  /** For each row, the probability of each class. The fit needs `probability: true`. */
  predictProba(X: Rows): number[][] {
    if (internalsOf(this).state.machines.every(({ sigmoid }) => sigmoid))
      return this.#mapRows(X, (decisions) => this.#scores(decisions, false));
    throw new SvmError("NOT_AVAILABLE", "This model has no probabilities.", [
      remedy("Calibrate them when fitting", "probability", true),
      remedy("Use its raw scores", "classScores"),
    ]);
  }

  /** For two classes: 1/‖w‖, the distance from the boundary to either margin, in the kernel's feature space. */
  get margin(): number {
    const { normSquared } = this.onlyMachine("margin");
    if (normSquared !== null) return 1 / Math.sqrt(normSquared);
    checkKnowsTraining(internalsOf(this).state, "margin");
    throw new SvmError(
      "NOT_AVAILABLE",
      "The kernel is not positive semidefinite, so there are no distances. Use decisionFunction.",
    );
  }

  /** For two classes: |f(x)|/‖w‖, each row's distance to the boundary in the kernel's feature space. */
  distance(X: Rows): Float64Array {
    this.onlyMachine("distance");
    const { margin } = this;
    return this.decisionFunction(X).map((decision) => (decision === 0 ? 0 : Math.abs(decision) * margin));
  }

  /** For each row, the decisions of the pairs (0,1), (0,2) … (1,2) …, positive for the later class. */
  pairwiseDecisions(X: Rows): number[][] {
    if (isLinear(internalsOf(this).state) && this.classes.length > 2) {
      throw new SvmError(
        "NOT_AVAILABLE",
        "A linear model is one-vs-rest, so it has no pairwise decisions. Use classScores.",
      );
    }
    return this.#mapRows(X, (decisions) => Array.from(decisions));
  }

  /** A two-class model for each pair, in the order of `pairwiseDecisions`. A linear model has one for each class, whose labels are false and true. */
  get machines(): readonly (Omit<this, keyof BareClassifier> & BareClassifier)[] {
    const { state, runtime } = internalsOf(this);
    const Own = this.constructor as new (state: ClassifierState, runtime: RuntimeSource) => this;
    this.#machines ??= Object.freeze(
      state.machines.length === 1
        ? [this]
        : state.machines.map((_, index) => new Own(machineState(state, index), runtime)),
    );
    return this.#machines;
  }

  toJSON(): SavedModel {
    return saveModel(internalsOf(this).state);
  }

  #scores(given: Float64Array, byVotes: boolean = this.#byVotes): number[] {
    const { state } = internalsOf(this);
    const { machines } = state;
    const linear = isLinear(state);
    const count = this.classes.length;
    const isRest = linear && count > 2;
    if (count === 1) return [1];
    const { threshold } = this;
    const isRaw = byVotes || !machines[0].sigmoid;
    const decisions = threshold && isRaw ? given.map((f) => f - threshold.decision) : given;
    if (isRaw)
      return isRest
        ? Array.from(decisions)
        : linear
          ? [-decisions[0], decisions[0]]
          : countVotes(decisions, count, this.#order);
    const sigmoids = machines.map(({ sigmoid }) => sigmoid as Sigmoid);
    if (isRest)
      return restProbabilities(decisions.map((decision, k) => sigmoids[k].slope * decision + sigmoids[k].offset));
    const later = decisions.map((decision, pair) => probabilityAt(sigmoids[pair], decision));
    return this.#order ? coupleInOrder(later, this.#order, this.#byVotes) : couple(later, count);
  }

  #mapRows<Result>(X: Rows, fromDecisions: (decisions: Float64Array) => Result): Result[] {
    const rows = this.prepare(X);
    const pairs = internalsOf(this).state.machines.length;
    // LIBSVM writes a model even for a single class, which has no pair.
    if (pairs === 0) return Array.from({ length: rows.rows }, () => fromDecisions(new Float64Array(0)));
    const batchSize = Math.ceil(BATCH_DECISIONS / pairs);
    const all = range(rows.rows);
    const results: Result[] = [];
    for (let first = 0; first < rows.rows; first += batchSize) {
      const decisions = this.decide(rows, all.subarray(first, first + batchSize));
      for (let at = 0; at < decisions.length; at += pairs)
        results.push(fromDecisions(decisions.subarray(at, at + pairs)));
    }
    return results;
  }
}

function labelsBySign<L>(decisions: Float64Array, classes: readonly L[]): L[] {
  const labels = new Array<L>(decisions.length);
  for (let row = 0; row < labels.length; row++) labels[row] = classes[+(decisions[row] > 0)];
  return labels;
}

function machineState(state: ClassifierState, index: number): ClassifierState {
  const classes: Label[] = isLinear(state)
    ? [false, true]
    : pairAt(index, state.classes.length).map((code) => state.classes[code]);
  return oneMachine(state, index, classes);
}

/** The two-class model of one machine, with only the support vectors that it uses. */
export function oneMachine<L extends Label>(
  state: ModelState,
  index: number,
  classes: readonly L[],
): ClassifierState<L> {
  const kind = "classifier";
  const machine = state.machines[index];
  const report = "report" in machine ? machine.report : state.report;
  if (!("support" in machine && "supportIndices" in state))
    return { ...state, kind, classes, machines: [machine], report } as ClassifierState<L>;
  const { support } = machine;
  return {
    ...state,
    kind,
    classes,
    machines: [{ ...machine, support: range(support.length) }],
    supportIndices: support.map((k) => state.supportIndices[k]),
    ...("supportVectors" in state && { supportVectors: state.supportVectors.selectRows(support) }),
    ...("libsvm" in state && {
      libsvm: { ...state.libsvm, labels: state.libsvm.labels.filter((label) => classes.includes(label as L)) },
    }),
    report,
  } as ClassifierState<L>;
}
