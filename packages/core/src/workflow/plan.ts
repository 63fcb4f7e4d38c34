// Every choice that `trainModel` makes before it fits: the target, the estimator and the steps in front of it.

import { MinMaxScaler, Normalizer, StandardScaler, type TableColumn, TableEncoder } from "@svm/features";
import { measureColumn, toTableRows, unitsOf, withoutMissingTargets } from "@svm/features/internal";
import {
  checkList,
  describe,
  isList,
  isRecord,
  nameMatcher,
  remedy,
  SvmError,
  toSampleWeights,
  type Warning,
  warning,
} from "@svm/linalg";
import { ESTIMATORS } from "../estimators/build.js";
import type { Estimator } from "../estimators/estimator.js";
import { MultiLabel } from "../estimators/multi-label.js";
import { Pipeline } from "../estimators/pipeline.js";
import { defaultPositive } from "../metrics/positive-class.js";
import { compareLabels, type Label, toTargets } from "../multiclass/labels.js";
import { checkOneSplit } from "../selection/split.js";
import { toTimes } from "../selection/times.js";
import { defaultEstimator, hasWideColumn, isRegression } from "./default-estimator.js";
import { toLabelSets } from "./label-lists.js";
import { checkTrainOptions, type LabelledRows, type Table, type TrainOptions } from "./options.js";
import { located, type Subset, subsetOf } from "./subset.js";
import { columnsOf, defaultTarget, findPositive } from "./target.js";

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
export interface Problem {
  readonly all: Subset;
  readonly target: string | undefined;
  readonly zeroBased: boolean | undefined;
  readonly encoder: TableEncoder | undefined;
  readonly warnings: readonly Warning[];
  /** The pipeline, with more options on top of the given ones. */
  estimator(more?: Readonly<Record<string, unknown>>): Estimator;
}

interface Input extends Pick<Problem, "all" | "target" | "zeroBased" | "encoder"> {
  /** Whether a table has text or vectors. */
  readonly isWide?: boolean;
  /** Whether the table declares that its target holds categories. */
  readonly hasClasses?: boolean;
}

const TABLE_OPTIONS = [
  "target",
  "group",
  "weight",
  "ignore",
  "optional",
  "types",
  "fill",
  "missing",
  "notMissing",
  "text",
] as const;
/** With more classes than this, and fewer than two rows for each, the target is probably a quantity or an identifier. */
const MANY_CLASSES = 30;

/** Makes the choices and the checks of `trainModel`, and fits no model. */
export function planTraining(data: Table | LabelledRows, options: TrainOptions = {}): TrainingPlan {
  const problem = problemOf(data, checkTrainOptions("planTraining", options));
  const estimator = problem.estimator();
  const classes =
    estimator.kind === "classifier" || estimator.kind === "multi-label"
      ? [...new Set(labelledRows(problem).y.flat() as Label[])]
      : undefined;
  return { estimator, target: problem.target, table: encodeColumns(problem), classes };
}

export function problemOf(data: Table | LabelledRows, options: TrainOptions): Problem {
  if (!isRecord(data) || !("X" in data || "rows" in data))
    throw new SvmError("INVALID_DATA", `The data must be { rows } or { X, y }, got ${describe(data)}.`);
  const input = "X" in data ? fromRows(data as LabelledRows, options) : fromTable(data as Table, options);
  const { all, encoder, target } = input;
  const hasSets = all.y.some(isList);
  const isQuantity = (): boolean => !input.hasClasses && !hasSets && isRegression(all.y, encoder, options);
  const name =
    options.estimator ??
    defaultEstimator(isQuantity(), options, () => (input.isWide && fitColumns(input, false)) || []);
  const scalers = {
    standard: [new StandardScaler()],
    minmax: [new MinMaxScaler()],
    unit: [new Normalizer()],
    none: [],
  };
  const steps = encoder
    ? [encoder, ...(options.scale === "unit" && !input.isWide ? scalers.unit : [])]
    : scalers[options.scale ?? "none"];
  const given = new ESTIMATORS[name](options.options ?? {});
  const fixed = { ...options.options, ...(!encoder && options.scaleTarget && inTargetUnits(given, all.y)) };
  if (hasSets && given.kind !== "classifier")
    throw new SvmError("INVALID_OPTION", `The target has several labels for a row, which ${name} cannot learn.`, [
      remedy("Use a classifier", "estimator"),
    ]);
  const estimator: Problem["estimator"] = (more) => {
    const last = new ESTIMATORS[name]({ ...fixed, ...more });
    return new Pipeline<Estimator>([...steps, hasSets ? new MultiLabel(last) : last]);
  };
  const warnings = estimator().kind === "classifier" ? checkClassCount(all.y, target) : [];
  return { ...input, all: withTimes(input, options), estimator, warnings };
}

/** The C and ε that give the fit which a `TableEncoder` gets by standardising the target. */
function inTargetUnits({ kind, options }: Estimator, y: Subset["y"]): Record<string, number> {
  if (kind !== "regressor") return {};
  const { spread } = unitsOf(toTargets(y, y.length), toSampleWeights(undefined, y.length), true);
  const { C, epsilon, loss } = options as { C: number; epsilon?: number; loss?: string };
  return {
    C: loss === "squaredEpsilonInsensitive" ? C : C * spread,
    ...(epsilon !== undefined && { epsilon: epsilon * spread }),
  };
}

function withTimes({ all, encoder }: Input, { orderBy, search }: TrainOptions): Subset {
  checkOneSplit({ folds: search?.folds, groups: all.groups, orderBy });
  if (orderBy === undefined) return all;
  if (typeof orderBy === "string" && !encoder)
    throw new SvmError(
      "INVALID_OPTION",
      "orderBy names a column, and the data is { X, y }. Give it a time for each row.",
    );
  try {
    const isUsed = (row: number): boolean => all.y[row] !== null && all.weights?.[row] !== 0;
    return { ...all, times: Array.from(toTimes(orderBy, all.X, all.y.length, isUsed, encoder?.options)) };
  } catch (error) {
    throw located(all, error);
  }
}

/** A row with no target needs no weight. */
function weightsIn(name: string, rows: Table["rows"], all: Subset, { options }: TableEncoder): number[] {
  const { values, refuse } = measureColumn(
    name,
    rows.map((row) => row[name]),
    "number",
    options,
  );
  const isUsed = (row: number): boolean => all.y[row] !== null || options.target === undefined;
  const bad = values.findIndex((weight, row) => isUsed(row) && !(weight >= 0 && weight < Infinity));
  if (bad < 0) return Array.from(values, (weight, row) => (isUsed(row) ? weight : 1));
  const negative = `X, row ${bad}, column ${describe(name)}: a weight cannot be negative, got ${values[bad]}.`;
  throw located(all, values[bad] < 0 ? new SvmError("INVALID_DATA", negative, { column: name }) : refuse(bad));
}

/** The class to look for, if there are two. */
export function positiveIn(problem: Problem, given: Label | undefined): Label | undefined {
  const { kind } = problem.estimator();
  if (kind === "one-class") return given === undefined ? -1 : findPositive(given, [-1, 1]);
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

function fromRows({ X, y, zeroBased, groups, sampleWeight }: LabelledRows, options: TrainOptions): Input {
  const unusable = TABLE_OPTIONS.find((name) => options[name] !== undefined);
  if (unusable) throw new SvmError("INVALID_OPTION", `${unusable} is for a table, and the data is { X, y }.`);
  checkList("y", y);
  const weights = sampleWeight && Array.from(toSampleWeights(sampleWeight, y.length));
  const all = { X, y: Array.from(y) as Subset["y"], groups: groups && Array.from(groups), weights };
  return { all, target: undefined, zeroBased, encoder: undefined };
}

function fromTable(table: Table, options: TrainOptions): Input {
  const { ignore = [], optional, fill, missing, notMissing, scaleTarget, text } = options;
  const { dialect, lines, categories } = table;
  const rows = toTableRows(table.rows);
  const columns = columnsOf(table);
  const listed = `The columns are ${columns.slice(0, 40).map(describe).join(", ")}${columns.length > 40 ? ", …" : ""}.`;
  const find = (wanted: string): string => {
    const [found] = nameMatcher(columns)([wanted]).keys();
    if (found !== undefined) return found;
    throw new SvmError("INVALID_OPTION", `There is no column ${describe(wanted)}. ${listed}`);
  };
  const needsTarget = options.estimator !== "OneClassSVM";
  const fallback = needsTarget
    ? defaultTarget(table)
    : dialect?.header === false
      ? undefined
      : defaultTarget({ rows, columns });
  const target = options.target === undefined ? fallback : find(options.target);
  if (target === undefined && needsTarget)
    throw new SvmError("INVALID_OPTION", `No column is clearly the one to predict. ${listed}`, [
      remedy("Name it", "target"),
    ]);
  const [group, weight] = [options.group, options.weight].map((name) => (name === undefined ? undefined : find(name)));
  if (weight !== undefined && weight === target)
    throw new SvmError("INVALID_OPTION", `${describe(target)} is the target, so it cannot be the weight too.`);
  const leftOut = [...ignore, ...[group, weight].filter((name) => name !== undefined)];
  const unused = new Set([target, ...leftOut]);
  const used = columns.filter((name) => !unused.has(name));
  const isWide = hasWideColumn(rows, used, options.types);
  // Two numbers give the same model as two categories, in half the features.
  const numbered = [...(categories ?? [])].filter(([, values]) => values.length > 2 && typeof values[0] === "number");
  const types =
    numbered.length === 0
      ? options.types
      : { ...Object.fromEntries(numbered.map(([name]) => [name, "category" as const])), ...options.types };
  // A row of plain numbers is one vector, which a `Normalizer` scales.
  const scale = options.scale === "unit" && !isWide ? "none" : options.scale;
  const encoder = new TableEncoder({
    ...{ target, optional, types, fill, missing, notMissing, dialect, scale, scaleTarget, text },
    ignore: leftOut,
  });
  const cells = rows.map((row) => (target === undefined ? null : (row[target] ?? null)));
  const y = ((options.types?.[target ?? ""] !== "category" && toLabelSets(cells)) || cells) as Subset["y"];
  // A row with no value is a group of its own.
  const groups =
    group === undefined ? undefined : rows.map((row, k) => ((row[group] ?? null) === null ? k : `${row[group]}`));
  const all = { X: rows, y, groups, lines };
  const weights = weight === undefined ? undefined : weightsIn(weight, rows, all, encoder);
  const hasClasses = target !== undefined && categories?.has(target);
  return { all: { ...all, weights }, target, zeroBased: undefined, encoder, isWide, hasClasses };
}

function checkClassCount(y: Subset["y"], target: string | undefined): Warning[] {
  const count = new Set(y).size;
  if (count <= MANY_CLASSES || 2 * count <= y.length) return [];
  const subject = target === undefined ? "The label" : describe(target);
  const finding = `${subject} has ${count} different values in ${y.length} rows, too many for classes.`;
  const regress = remedy("For quantities, fit a regression", "estimator", "SVR");
  if (target === undefined) return [warning("MANY_CLASSES", finding, regress)];
  throw new SvmError("INVALID_DATA", finding, [remedy("Choose another column to predict", "target"), regress]);
}

/** Fits the encoder on all the rows, which refuses a bad cell wherever it is. */
export function encodeColumns(problem: Problem): readonly TableColumn[] | null {
  return fitColumns(problem, problem.estimator().kind === "one-class");
}

function fitColumns({ all, encoder }: Input, keepConstant: boolean): readonly TableColumn[] | null {
  try {
    return encoder?.fit(all.X, { keepConstant }).table ?? null;
  } catch (error) {
    throw located(all, error);
  }
}

/** The rows that have a target and a weight. In a table, words such as "NA" mean that there is none. */
export function labelledRows({ all, encoder }: Problem): Subset {
  const { y } = all;
  const given = toSampleWeights(all.weights, y.length);
  const weights = encoder ? withoutMissingTargets(y, given, encoder.options).weights : given;
  const labelled = [...y.keys()].filter((row) => weights[row] > 0);
  return labelled.length === y.length ? all : subsetOf(all, labelled);
}
