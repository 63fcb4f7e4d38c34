// Gives each machine a sigmoid, which is fitted to the out-of-fold decisions of its rows.

import type { Warning } from "@svm/linalg";
import { gather, largestMagnitude, nonZeros, range } from "@svm/linalg";
import type { Label, LabelSet } from "@svm/metrics";
import { codesOf, encodeLabels } from "@svm/metrics/internal";
import type { AnyModel, Classifier } from "@svm/model";
import type { Sigmoid } from "@svm/model/internal";
import { mergePair, pairAt, restTargets, rowsByClass, withState } from "@svm/model/internal";
import type { FitRuntime } from "../runtime/runtime.js";
import type { ClassWeight } from "../training/class-weights.js";
import { applyClassWeight } from "../training/class-weights.js";
import { isUntrained } from "../training/machine-result.js";
import type { SignedRows } from "./fit-sigmoid.js";
import { fitSigmoid } from "./fit-sigmoid.js";
import type { Learner } from "./learner.js";
import type { OutOfFold, Training } from "./out-of-fold.js";
import { hasManyPairs, rowDecisions } from "./out-of-fold.js";

interface Calibration {
  readonly sigmoid: Sigmoid;
  /** What the sigmoid was fitted to. Anything but "held-out" earns a warning. */
  readonly basis: "held-out" | "unfinished" | "training" | "no-signal";
}

/** The rows of one machine. `weights` include the classes' weights, and `observed` do not. */
interface MachineRows extends SignedRows {
  readonly observed: Float64Array;
  /** Where each row's decision is, in a table that is laid out as `rowDecisions` says. */
  readonly places: Float64Array;
}

/** A class with fewer rows cannot be in every fold. */
const FEWEST_ROWS = 5;
/** With fewer rows than this in a class, held-out decisions can run backwards by chance. */
const RELIABLE_ROWS = 20;

const CALIBRATION_DOUBTS: Readonly<Record<Exclude<Calibration["basis"], "held-out">, string>> = {
  training:
    "A class has too few rows to calibrate on held-out ones, so the probabilities come from the training rows and are only a rough guide.",
  "no-signal":
    "On held-out rows the model did no better than chance, so the probabilities are only the classes' shares. Tune the model.",
  unfinished: "The fits that calibrate the probabilities did not converge, so those are rough. Scale the features.",
};

/** Whether some machine has enough rows on both sides. */
export function canCalibrateOnFolds({ model, y, weights }: Training): boolean {
  if (model.kind !== "classifier") return nonZeros(weights).length >= 2 * FEWEST_ROWS;
  const classRows = classRowsOf(model, y, weights);
  const large = classRows.filter((rows) => rows.length >= FEWEST_ROWS).length;
  return large >= 2 || (large === 1 && model.state.form === "linear" && classRows.length > 2);
}

export function withProbabilities(
  training: Training,
  scores: OutOfFold | undefined,
  options: Learner["options"],
  runtime: FitRuntime,
): AnyModel {
  const { model } = training;
  const rowsOf = machineRows(training, options.classWeight);
  const classes = hasManyPairs(model) ? model.classes.length : 2;
  const isWeighted = options.calibration === "weighted";
  let own: Float64Array | undefined;
  const warnings = new Map<string, Warning>();
  const machines = model.state.machines.map((machine, index) => {
    const rows = rowsOf(index);
    // Such a machine's decision is a constant: 0, or 1 for a label that every row has.
    if (isUntrained(machine) || !rows.targets.includes(-1)) return { ...machine, sigmoid: { slope: 10, offset: 0 } };
    const onTraining = (): Float64Array => {
      own ??= rowDecisions(training, runtime);
      return gather(own, rows.places);
    };
    const sample = isWeighted ? { ...rows, observed: rows.weights } : rows;
    const { sigmoid, basis } = calibrateMachine(sample, onTraining, scores, classes);
    if (basis === "held-out") return { ...machine, sigmoid };
    const doubt = { code: "ROUGH_PROBABILITIES", message: CALIBRATION_DOUBTS[basis] };
    warnings.set(basis, doubt);
    return { ...machine, sigmoid, report: { ...machine.report, warnings: [...machine.report.warnings, doubt] } };
  });
  const { report } = model.state;
  return withState(model, {
    machines,
    byDecision: (options.classWeight !== undefined && !isWeighted) || undefined,
    report: { ...report, warnings: [...report.warnings, ...warnings.values()] },
  });
}

function classRowsOf({ classes }: Classifier, y: ArrayLike<unknown>, weights: Float64Array): Int32Array[] {
  const codes = codesOf(y as ArrayLike<Label>, classes).map((code, row) => (weights[row] > 0 ? code : -1));
  return rowsByClass(codes, classes.length);
}

function machineRows(
  { model, y, weights }: Training,
  classWeight: ClassWeight | undefined,
): (index: number) => MachineRows {
  const weighted = (labels: ArrayLike<Label>): Float64Array => {
    const { classes, codes } = encodeLabels(labels, labels.length);
    return applyClassWeight(classWeight, classes, codes, weights);
  };
  const rowsAt = (
    members: Int32Array,
    targets: Float64Array,
    all: Float64Array,
    placeOf: (row: number, sign: number) => number,
  ): MachineRows => ({
    targets,
    weights: gather(all, members),
    observed: gather(weights, members),
    places: targets.map((sign, k) => placeOf(members[k], sign)),
  });
  const { length } = model.state.machines;
  if (model.kind === "multi-label") {
    const members = nonZeros(weights);
    return (index) => {
      const has = Array.from(y as ArrayLike<LabelSet>, (labels) => labels.includes(model.classes[index]));
      const targets = Float64Array.from(members, (row) => (has[row] ? 1 : -1));
      return rowsAt(members, targets, has.includes(false) ? weighted(has) : weights, (row) => row * length + index);
    };
  }
  const all = weighted(y as ArrayLike<Label>);
  const classRows = classRowsOf(model as Classifier, y, all);
  if (hasManyPairs(model))
    return (index) => {
      const [first, second] = pairAt(index, classRows.length);
      const { members, targets } = mergePair(classRows[first], classRows[second]);
      return rowsAt(
        members,
        targets,
        all,
        (row, sign) => row * (classRows.length - 1) + (sign < 0 ? second - 1 : first),
      );
    };
  const members = nonZeros(all);
  return (index) =>
    rowsAt(members, gather(restTargets(classRows, index, all.length), members), all, (row) => row * length + index);
}

/** The slope is always positive, so the sigmoid never inverts the machine. */
function calibrateMachine(
  rows: MachineRows,
  onTraining: () => Float64Array,
  scores: OutOfFold | undefined,
  classes: number,
): Calibration {
  const { targets } = rows;
  const positives = targets.filter((sign) => sign > 0).length;
  const fewest = Math.min(positives, targets.length - positives);
  // Coupling adds up a class's doubts against all the others. With few rows they would swamp it, unless they are shared.
  const doubt = fewest < RELIABLE_ROWS ? 1 / (classes - 1) : 1;
  const all = scores && fewest >= FEWEST_ROWS ? gather(scores.decisions, rows.places) : new Float64Array(0);
  const scored = range(all.length).filter((k) => !Number.isNaN(all[k]));
  const heldOut = gather(all, scored);
  const signs = gather(targets, scored);
  const isScored = signs.includes(1) && signs.includes(-1);
  if (isScored) {
    const fitWith = (weights: Float64Array): Sigmoid =>
      fitSigmoid(heldOut, { targets: signs, weights: gather(weights, scored) }, doubt);
    const sigmoid = fitWith(rows.observed);
    // At its observed share, a rare class may rightly never be the more probable one, so this is judged with the weights.
    const isTrusted =
      sigmoid.slope > 0 && !(fewest < RELIABLE_ROWS && losesAClass(fitWith(rows.weights), onTraining(), targets));
    if (isTrusted) return { sigmoid, basis: scores?.isFinished ? "held-out" : "unfinished" };
  }
  const sample = { targets, weights: rows.observed };
  if (fewest < RELIABLE_ROWS || !isScored) {
    const sigmoid = fitSigmoid(onTraining(), sample, doubt);
    if (sigmoid.slope > 0) return { sigmoid, basis: "training" };
  }
  // Each class gets its share of the rows, with just enough slope to keep the machine's order.
  const { offset } = fitSigmoid(new Float64Array(targets.length), sample);
  return { sigmoid: { slope: 1e-3 / Math.max(largestMagnitude(onTraining()), 1), offset }, basis: "no-signal" };
}

function losesAClass({ slope, offset }: Sigmoid, decisions: Float64Array, targets: Float64Array): boolean {
  return [-1, 1].some((sign) => decisions.every((f, k) => targets[k] !== sign || slope * f + offset > 0 !== sign > 0));
}
