// Every choice that `trainModel` makes before it fits: the target, the estimator and the steps in front of it.

import { MinMaxScaler, Normalizer, StandardScaler, type TableColumn, TableEncoder } from "@svm/features";
import type { EncodingChoices } from "@svm/features/internal";
import { withoutMissingTargets } from "@svm/features/internal";
import { counted, describe, isList, remedy, SvmError, toSampleWeights, type Warning, warning } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { compareLabels, defaultPositive } from "@svm/metrics/internal";
import { lacksLabel, MissingWords } from "@svm/table/internal";
import type { EstimatorName } from "../estimators/build.js";
import { ESTIMATORS } from "../estimators/build.js";
import type { Estimator } from "../estimators/estimator.js";
import { MultiLabel } from "../estimators/multi-label.js";
import { Pipeline } from "../estimators/pipeline.js";
import { defaultEstimator, defaultLoss, hasLinearOption, isRegression } from "./default-estimator.js";
import { defaultKernel, isKernelOpen } from "./default-kernel.js";
import type { Input } from "./input.js";
import { hasTextOrVectors, inputOf } from "./input.js";
import { NOTES } from "./notes.js";
import { checkTrainOptions, type LabelledRows, type Table, type TrainOptions } from "./options.js";
import { DEFAULT_OUTLIER_SHARE, outlierLabels } from "./outliers.js";
import { readInTime } from "./read-in-time.js";
import { locating, type Subset, subsetOf } from "./subset.js";
import { findPositive } from "./target.js";
import { inTargetUnits, needsScaling } from "./units.js";

/** What `trainModel` will fit. */
export interface TrainingPlan {
  readonly estimator: Estimator;
  /** The column to predict. Absent for labelled rows, and a one-class model may have none. */
  readonly target: string | undefined;
  /** What the encoder makes of each column, or `null` for labelled rows. */
  readonly table: readonly TableColumn[] | null;
  /** A classifier's labels, in order of first appearance. */
  readonly classes: readonly Label[] | undefined;
}

/** Checked data, and how to build its estimator. */
export interface Problem extends Input {
  readonly warnings: readonly Warning[];
  /** Whether a search would learn the kernel. */
  readonly learnsKernel: boolean;
  /** The estimator's options that were set to these multiples of the target's standard deviation. */
  readonly relative: Readonly<Record<string, number>>;
  /** The column that the rows were found to be sorted by. A time that is spread over columns is found anew by each refit. */
  readonly timeColumn?: string;
  /** The pipeline, with more options on top of the given ones. A learned kernel brings its own encoding and estimator. */
  estimator(more?: Readonly<Record<string, unknown>>, learned?: Learned): Estimator;
}

export interface Learned {
  readonly estimator: EstimatorName;
  readonly encoding: EncodingChoices;
}

/** With more classes than this, and fewer than two rows for each, the target is probably a quantity or an identifier. */
const MANY_CLASSES = 30;

/** Makes the choices and the checks of `trainModel`, and fits no model. */
export function planTraining(data: Table<object> | LabelledRows, options: TrainOptions = {}): TrainingPlan {
  const read = readInTime(data as Table | LabelledRows, checkTrainOptions("planTraining", options));
  const problem = read.placed(problemOf(read.data, read.options));
  const estimator = problem.estimator();
  const classes =
    estimator.kind === "classifier" || estimator.kind === "multi-label"
      ? [...new Set(labelledRows(problem).y.flat() as Label[])]
      : undefined;
  const scale = problem.encoder && (estimator.steps?.[0] as TableEncoder | undefined)?.options.scale;
  return { estimator, target: problem.target, table: encodeColumns(problem, { scale }), classes };
}

export function problemOf(data: Table | LabelledRows, options: TrainOptions): Problem {
  const input = inputOf(data, options);
  const { all, encoder, schema } = input;
  const isWide = schema !== undefined && hasTextOrVectors(schema);
  const hasSets = all.y.some(isList);
  const isQuantity = (): boolean => !input.hasClasses && !hasSets && isRegression(all.y, encoder, options);
  const wideColumns = (): readonly TableColumn[] => (isWide && encodeColumns(input)) || [];
  const name = options.estimator ?? defaultEstimator(isQuantity(), options, wideColumns);
  const isOpen = schema !== undefined && !hasSets && isKernelOpen(schema, options);
  const hasKernel = name === "SVC" || name === "SVR";
  // A table of mostly text starts out linear, but a search may find that its other columns need a kernel.
  const learnsKernel = isOpen && (hasKernel || (options.estimator === undefined && !hasLinearOption(options)));
  const chosen = isOpen && hasKernel ? defaultKernel(schema, wideColumns(), name === "SVR") : undefined;
  const loss = name === "LinearSVC" ? defaultLoss(options, hasSets, all.y) : undefined;
  const encodedBy = (encoding: EncodingChoices): TableEncoder[] => [
    new TableEncoder({ ...encoder?.options, ...encoding }),
  ];
  const scalers = {
    standard: [new StandardScaler()],
    minmax: [new MinMaxScaler()],
    unit: [new Normalizer()],
    none: [],
    rank: [],
  };
  const isScaled = !encoder && options.scale === undefined && needsScaling(all, options);
  const steps = encoder
    ? [
        ...(chosen ? encodedBy({ scale: "rank" }) : [encoder]),
        ...(options.scale === "unit" && !isWide ? scalers.unit : []),
      ]
    : scalers[options.scale ?? (isScaled ? "standard" : "none")];
  const given = new ESTIMATORS[name](options.options ?? {});
  const units =
    given.kind === "regressor" && !encoder && options.scaleTarget !== false
      ? inTargetUnits(given, all.y, options)
      : undefined;
  const share =
    given.kind === "one-class" && options.options?.nu === undefined ? { nu: DEFAULT_OUTLIER_SHARE } : undefined;
  const own = Object.entries(options.options ?? {}).filter(([, value]) => value !== undefined);
  const fixed = { ...Object.fromEntries(own), ...units?.options, ...share };
  const notes = [
    ...input.notes,
    ...(isScaled ? [NOTES.scaled()] : []),
    ...(options.search ? [] : (units?.notes ?? [])),
  ];
  if (hasSets && given.kind !== "classifier")
    throw new SvmError("INVALID_OPTION", `The target has several labels for a row, which ${name} cannot learn.`, [
      remedy("Use a classifier", "estimator"),
    ]);
  const estimator: Problem["estimator"] = (more, learned) => {
    if (learned)
      return new Pipeline<Estimator>([
        ...encodedBy(learned.encoding),
        new ESTIMATORS[learned.estimator]({ ...(learned.estimator === name && loss), ...fixed, ...more }),
      ]);
    const last = new ESTIMATORS[name]({ ...chosen, ...loss, ...fixed, ...more });
    return new Pipeline<Estimator>([...steps, hasSets ? new MultiLabel(last) : last]);
  };
  const warnings = estimator().kind === "classifier" ? checkClassCount(input) : [];
  return { ...input, estimator, learnsKernel, relative: units?.relative ?? {}, warnings, notes };
}

/** Whether a one-class model has labels to be scored on. They are 1 and −1, or the outliers' label is named. */
export function marksOutliers({ all }: Problem, positive: Label | undefined): boolean {
  const labels = new Set(all.y.filter((label) => label !== null));
  return positive !== undefined || (labels.size === 2 && labels.has(1) && labels.has(-1));
}

/** The class to look for, if there are two. */
export function positiveIn(problem: Problem, given: Label | undefined): Label | undefined {
  const { kind } = problem.estimator();
  if (kind === "one-class") return marksOutliers(problem, given) ? outlierLabels(problem.all.y, given)[0] : undefined;
  if (kind === "multi-label" && given !== undefined)
    throw new SvmError(
      "INVALID_OPTION",
      "A positive class needs exactly 2 classes, and the target has sets of labels.",
    );
  const y = kind === "classifier" ? (labelledRows(problem).y as Label[]) : [];
  const classes = [...new Set(y)].sort(compareLabels);
  if (given !== undefined) return findPositive(given, classes);
  return classes.length === 2 ? defaultPositive(classes, y) : undefined;
}

function checkClassCount({ all: { y }, target, encoder }: Input): Warning[] {
  const subject = target === undefined ? "The label" : describe(target);
  const words = new MissingWords(encoder?.options);
  const labels = encoder ? y.filter((label) => !lacksLabel(label, words)) : y;
  if (new Set(labels).size === 1 && labels[0] !== null)
    throw onlyOneClass(subject, labels[0], y.length - labels.length);
  const count = new Set(y).size;
  if (count <= MANY_CLASSES || 2 * count <= y.length) return [];
  const finding = `${subject} has ${count} different values in ${y.length} rows, too many for classes.`;
  const regress = remedy("For quantities, fit a regression", "estimator", "SVR");
  if (target === undefined) return [warning("MANY_CLASSES", finding, regress)];
  throw new SvmError("INVALID_DATA", finding, [remedy("Choose another column to predict", "target"), regress]);
}

/** Where some rows lack a target, the other class is probably a word such as NA, which was read as no value. */
function onlyOneClass(subject: string, label: Label, lacking: number): SvmError {
  const others = lacking > 0 ? `, and no value in ${counted(lacking, "row")}` : "";
  const finding = `${subject} has only one class, ${describe(label)}${others}. A classifier needs at least 2 classes.`;
  return new SvmError("TOO_FEW_CLASSES", finding, [
    lacking > 0
      ? remedy('If "NA" or the like is a class, say so', "notMissing")
      : remedy("For one class, use a one-class SVM", "OneClassSVM"),
  ]);
}

/** Fits the encoder on all the rows, which refuses a bad cell wherever it is. */
export function encodeColumns({ all, learnerOf }: Input, choices?: EncodingChoices): readonly TableColumn[] | null {
  return locating(all, () => learnerOf?.(all.X).encoding(choices).table ?? null);
}

/** The rows that have a target and a weight. In a table, words such as "NA" mean that there is none. */
export function labelledRows({ all, encoder }: Problem): Subset {
  const { y } = all;
  const given = toSampleWeights(all.weights, y.length);
  const weights = encoder ? withoutMissingTargets(y, given, encoder.options).weights : given;
  const labelled = [...y.keys()].filter((row) => weights[row] > 0);
  return labelled.length === y.length ? all : subsetOf(all, labelled);
}
