// Permutation importance: how much worse a model scores once the values of one column are shuffled among the rows.

import type { Rows } from "@svm/features";
import { Scaling, type TableColumn, TableEncoding, TextEncoding } from "@svm/features";
import { widthOf } from "@svm/features/internal";
import {
  COUNT,
  CsrMatrix,
  checkList,
  checkOptions,
  type DenseMatrix,
  FUNCTION,
  type Matrix,
  type MatrixLike,
  numberRule,
  Random,
  range,
  remedy,
  SvmError,
  sum,
  toMatrix,
  WHOLE,
} from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { classesIn, compareLabels, LABEL } from "@svm/metrics/internal";
import type { Model } from "@svm/model";
import { featuresOf, supportCount } from "@svm/model";
import { checkModel, checkOneLabel, withState } from "@svm/model/internal";
import { outputOf } from "../selection/outputs.js";
import { METRIC, type SearchProgress } from "../selection/plan.js";
import { type Metric, scorerOf } from "../selection/scoring.js";
import { featureSwapper, type Span, type Swap } from "../selection/swap-features.js";
import { positiveOf } from "./evaluate.js";
import { factorSwapper, termSwapper } from "./swap-decisions.js";

/** For `permutationImportance`. */
export interface ImportanceOptions {
  /** Unless given, `importanceMetric(model, y)`. */
  readonly metric?: Metric;
  /** The class that average precision looks for. Unless given, as for `evaluateModel`. */
  readonly positive?: Label;
  /** Shuffles of each column. 5 unless given. */
  readonly repeats?: number;
  /** A sample of at most this many rows is used. 10,000 unless given, and work of over about ten minutes is then refused. */
  readonly maxRows?: number;
  /** 0 unless given. */
  readonly seed?: number;
  /** Told after each column. An exception from it ends the work. */
  readonly onProgress?: (progress: SearchProgress) => void;
}

/** How much a model relies on one column. */
export interface Importance {
  /** Its name in a table, or its index from 0 in a matrix. */
  readonly column: string | number;
  /** How much worse the score is with the column shuffled: the mean over the repeats, and their standard deviation. */
  readonly drop: number;
  readonly deviation: number;
}

/** One column of the input, and the features that it becomes. */
interface Column extends Span {
  readonly name: Importance["column"];
}

/** Each column costs a prediction for every repeat, and more than these would take hours. */
const MAX_COLUMNS = 2000;
/** In multiplications. One core with AVX-512 did 2e11 in about 10 s, so this is about ten minutes. */
const MAX_WORK = 1e13;
/** On that core, replacing a factor of a kernel value took as long as computing the value from this many features. */
const WIDE = 150;
/** The kernel values that are held for that. */
const MAX_TABLE = 2 ** 24;

/** The metric that `permutationImportance` uses unless it is given one. */
export function importanceMetric(model: Model, y: ArrayLike<Label | null>): "averagePrecision" | "accuracy" | "r2" {
  if (model.kind === "regressor") return "r2";
  const classes: readonly Label[] = model.kind === "classifier" ? model.classes : [-1, 1];
  const present = new Set(Array.from(y).filter((label) => label !== null));
  const canRank = classes.length === 2 && present.size === 2 && classes.every((label) => present.has(label));
  return canRank ? "averagePrecision" : "accuracy";
}

/** For each column that the model takes, largest first. Use rows that it was not fitted on. Those whose `y` is `null` are left out. */
export function permutationImportance(
  model: Model,
  X: Rows,
  y: ArrayLike<Label | null>,
  options: ImportanceOptions = {},
): Importance[] {
  const { state } = checkModel(model);
  const {
    repeats = 5,
    maxRows = 10_000,
    seed,
    onProgress,
    ...scoring
  } = checkOptions("permutationImportance", options, {
    metric: METRIC,
    positive: LABEL,
    repeats: COUNT,
    maxRows: numberRule("a number ≥ 2", (count) => count >= 2),
    seed: WHOLE,
    onProgress: FUNCTION,
  });
  checkOneLabel(state, "Permutation importance");
  if (state.kernel.type === "precomputed")
    throw new SvmError("NOT_AVAILABLE", "A precomputed kernel has no columns of its own to shuffle.");
  if (state.steps[0] instanceof TextEncoding)
    throw new SvmError(
      "NOT_AVAILABLE",
      "A model of bare strings has no columns to shuffle. See its weights and featureNames.",
    );
  const { all, rest } = encoded(model, X);
  checkList("y", y, all.rows);
  const random = new Random(seed);
  const labelled = range(y.length).filter((row) => y[row] !== null);
  if (labelled.length < 2)
    throw new SvmError(
      "INVALID_DATA",
      `Shuffling a column needs at least 2 rows with a target, got ${labelled.length}.`,
    );
  const chosen = labelled.length > maxRows ? random.shuffle(labelled).slice(0, maxRows).sort() : labelled;
  const rows = all.selectRows(chosen);
  const positive = positiveOf(model, Array.from(y), scoring.positive);
  const actual = Array.from(chosen, (row) =>
    model.kind === "one-class" ? (y[row] === positive ? -1 : 1) : (y[row] as Label),
  );
  const columns = model.table ? tableColumns(model.table) : matrixColumns(rows);
  const { swapper, reader, work } = planSwaps(rest, rows, columns.length);
  if (options.maxRows === undefined) checkWork(repeats * work, rows.rows, columns.length);

  const known = model.kind === "classifier" ? model.classes : [-1, 1];
  const classes = model.kind === "regressor" ? [] : [...new Set([...known, ...classesIn(actual)])].sort(compareLabels);
  const metric = scoring.metric ?? importanceMetric(model, actual);
  const scorer = scorerOf(model.kind, metric, classes, model.kind === "one-class" ? -1 : positive);
  const started = performance.now();
  // On all the rows, so that an error names a row as the caller numbers it.
  const outputs = outputOf(rest, all, scorer.output, () => classes);
  const intact = Array.from(chosen, (row) => outputs[row]);
  const score = scorer.score(actual, [...intact]);
  // Every column gets the same shuffles, so that the columns are compared on equal terms.
  const shuffles = Array.from({ length: repeats }, () => random.shuffle(range(chosen.length)));

  const swap = swapper();

  const importances = columns.map((column, k): Importance => {
    const swapped = swap(column);
    const drops = shuffles.map((donors) => {
      const { changed, rows: input } = swapped(donors);
      if (changed.length === 0) return 0;
      const shuffled = [...intact];
      for (const [at, value] of outputOf(reader, input, scorer.output, () => classes).entries())
        shuffled[changed[at]] = value;
      return scorer.direction * (score - scorer.score(actual, shuffled));
    });
    const done = k + 1;
    const total = columns.length;
    onProgress?.({ fraction: done / total, done, total, seconds: (performance.now() - started) / 1000 });
    const drop = sum(drops) / repeats;
    return {
      column: column.name,
      drop,
      deviation: Math.sqrt(sum(drops.map((other) => (other - drop) ** 2)) / repeats),
    };
  });
  return importances.sort((a, b) => b.drop - a.drop);
}

function checkColumnCount(count: number): void {
  if (count <= MAX_COLUMNS) return;
  throw new SvmError(
    "TOO_LARGE",
    `The data has ${count} columns, over the limit of ${MAX_COLUMNS} for importances. With so many, fit a linear model and read its weights.`,
  );
}

/**
 * Runs the first steps once, as far as each column has features of its own, so that shuffling those shuffles it.
 * `rest` is the model without them.
 */
function encoded(model: Model, X: Rows): { all: Matrix; rest: Model } {
  const { steps } = checkModel(model).state;
  const [first] = steps;
  if (first instanceof TableEncoding && first.contrasting)
    return { all: first.encodeColumns(X), rest: withState(model, { steps: [first.contrasting, ...steps.slice(1)] }) };
  let count = 0;
  while (steps[count]?.table || steps[count] instanceof Scaling) count++;
  const rows = steps.slice(0, count).reduce((given, step) => step.transform(given), X);
  return { all: toMatrix(rows as MatrixLike), rest: withState(model, { steps: steps.slice(count) }) };
}

interface SwapPlan {
  swapper(): Swap;
  /** The model that takes what a swap gives. */
  readonly reader: Model;
  /** For one shuffle of every column. */
  readonly work: number;
}

function planSwaps(model: Model, X: Matrix, columns: number): SwapPlan {
  const { state } = checkModel(model);
  const { kernel } = model;
  const stored = X instanceof CsrMatrix ? X.values.length : X.data.length;
  const vectors = kernel.type === "linear" ? 1 : (supportCount(model) ?? 1);
  // Dense rows are far quicker to predict on, but only sparse ones may have another width than the model's.
  const isDense = 2 * stored >= X.rows * X.cols && X.cols === (state.steps[0]?.inputWidth ?? state.columns);
  const isWide = isDense && state.steps.length === 0 && X.cols >= Math.max(WIDE, state.machines.length);
  if (isWide && kernel.type === "linear") {
    const { weights } = featuresOf(model);
    const swapper = (): Swap =>
      termSwapper(
        toDense(X),
        Array.from(state.machines, (_, k) => weights(k)),
      );
    return { swapper, reader: readerOfSums(model), work: columns * X.rows * WIDE };
  }
  const isProduct = (kernel.type === "rbf" || kernel.type === "laplacian") && X.rows * vectors <= MAX_TABLE;
  if (isWide && isProduct && state.form === "kernel" && state.supportVectors.cols === X.cols) {
    const { machines, supportVectors } = state;
    const swapper = (): Swap =>
      factorSwapper(toDense(X), { kernel, vectors: toDense(supportVectors), machines: [...machines] });
    return { swapper, reader: readerOfSums(model), work: columns * X.rows * vectors * WIDE };
  }
  // A shuffle changes only the rows that give or get a stored value.
  const work = Math.min(columns * X.rows, 2 * stored) * vectors * (stored / X.rows);
  return { swapper: () => featureSwapper(isDense ? toDense(X) : X), reader: model, work };
}

/** A model whose input is each machine's decision less its intercept, so that votes and probabilities stay the model's own. */
function readerOfSums(model: Model): Model {
  const { state } = checkModel(model);
  const columns = state.machines.length;
  const machines = state.machines.map((machine, k) =>
    state.form === "linear"
      ? { ...machine, weights: new Float64Array(columns).fill(1, k, k + 1) }
      : { ...machine, support: Int32Array.of(k), coef: Float64Array.of(1) },
  );
  const inputs = range(columns);
  if (state.form === "linear") return withState(model, { columns, machines, weightColumns: inputs });
  return withState(model, {
    form: "precomputed",
    kernel: { type: "precomputed" },
    columns,
    machines,
    supportIndices: inputs,
  });
}

function toDense(X: Matrix): DenseMatrix {
  return X instanceof CsrMatrix ? X.toDense() : X;
}

function checkWork(work: number, rows: number, columns: number): void {
  if (work <= MAX_WORK) return;
  const found = `Importances for ${columns} columns on ${rows} rows would take about ${work.toPrecision(2)} operations`;
  throw new SvmError("TOO_LARGE", `${found}, over the limit of ${MAX_WORK.toExponential()}.`, [
    remedy(`Give at most ${Math.floor((rows * MAX_WORK) / work)} rows`),
    remedy("Set the size of the sample, which lifts the limit", "maxRows"),
  ]);
}

function tableColumns(table: readonly TableColumn[]): Column[] {
  const used = table.filter((column) => column.type !== "ignore");
  checkColumnCount(used.length);
  let end = 0;
  return used.map((column) => {
    const start = end;
    end += widthOf(column);
    return { name: column.name, start, end };
  });
}

function matrixColumns(X: Matrix): Column[] {
  const used = X instanceof CsrMatrix ? Int32Array.from(new Set(X.indices)).sort() : range(X.cols);
  checkColumnCount(used.length);
  return Array.from(used, (column) => ({ name: column, start: column, end: column + 1 }));
}
