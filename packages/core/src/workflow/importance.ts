// Permutation importance: how much worse a model scores once the values of one column are shuffled among the rows.

import { TextEncoding } from "@svm/features";
import { cellsByName, toTableRows } from "@svm/features/internal";
import {
  COUNT,
  CsrMatrix,
  checkList,
  checkOptions,
  DenseMatrix,
  FUNCTION,
  forEachRow,
  type Matrix,
  type MatrixLike,
  numberRule,
  Random,
  range,
  SvmError,
  sum,
  toMatrix,
  WHOLE,
} from "@svm/linalg";
import { classesIn, LABEL } from "../metrics/positive-class.js";
import { checkOneLabel, internalsOf } from "../models/fitted-model.js";
import type { Rows } from "../models/input.js";
import type { Model } from "../models/model.js";
import type { AnyState } from "../models/state.js";
import { compareLabels, type Label } from "../multiclass/labels.js";
import { type OutputValue, outputOf } from "../selection/outputs.js";
import { METRIC, type SearchProgress } from "../selection/plan.js";
import { type Metric, scorerOf } from "../selection/scoring.js";
import { selectRows } from "../selection/split.js";
import { checkOutlierLabels, positiveOf } from "./evaluate.js";

/** For `permutationImportance`. */
export interface ImportanceOptions {
  /** Unless given, `importanceMetric(model, y)`. */
  readonly metric?: Metric;
  /** The class that average precision looks for. Unless given, as for `evaluateModel`. */
  readonly positive?: Label;
  /** Shuffles of each column. 5 unless given. */
  readonly repeats?: number;
  /** A sample of at most this many rows is used. 10,000 unless given. */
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

/** One column of the input. */
interface Column {
  readonly name: Importance["column"];
  cells(): ArrayLike<unknown>;
  /** These rows, with other values in this column. */
  replace(rows: Int32Array, values: readonly unknown[]): Rows;
}

/** Each column costs a prediction for every repeat, and more than these would take hours. */
const MAX_COLUMNS = 2000;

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
  const { state } = internalsOf<AnyState>(model);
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
  const all = model.table ? toTableRows(X) : toMatrix(X as MatrixLike);
  checkList("y", y, "rows" in all ? all.rows : all.length);
  const random = new Random(seed);
  const labelled = range(y.length).filter((row) => y[row] !== null);
  if (labelled.length < 2)
    throw new SvmError(
      "INVALID_DATA",
      `Shuffling a column needs at least 2 rows with a target, got ${labelled.length}.`,
    );
  const chosen = labelled.length > maxRows ? random.shuffle(labelled).slice(0, maxRows).sort() : labelled;
  const [rows, actual] = [selectRows(all, chosen), Array.from(chosen, (row) => y[row] as Label)];
  const columns = "rows" in rows ? matrixColumns(rows) : tableColumns(rows, model);

  if (model.kind === "one-class") checkOutlierLabels(actual);
  const known = model.kind === "classifier" ? model.classes : [-1, 1];
  const classes = model.kind === "regressor" ? [] : [...new Set([...known, ...classesIn(actual)])].sort(compareLabels);
  const metric = scoring.metric ?? importanceMetric(model, actual);
  const scorer = scorerOf(model.kind, metric, classes, positiveOf(model, Array.from(y), scoring.positive));
  const outputFor = (some: Rows): OutputValue[] => outputOf(model, some, scorer.output, () => classes);
  const started = performance.now();
  // On all the rows, so that an error names a row as the caller numbers it.
  const outputs = outputFor(all);
  const intact = Array.from(chosen, (row) => outputs[row]);
  const score = scorer.score(actual, [...intact]);
  // Every column gets the same shuffles, so that the columns are compared on equal terms.
  const shuffles = Array.from({ length: repeats }, () => random.shuffle(range(chosen.length)));

  const importances = columns.map(({ name, cells, replace }, k): Importance => {
    const values = cells();
    const drops = shuffles.map((from) => {
      // In a sparse column most rows keep their value, and so their prediction.
      const changed = range(from.length).filter((row) => values[from[row]] !== values[row]);
      if (changed.length === 0) return 0;
      const shuffled = [...intact];
      const moved = Array.from(changed, (row) => values[from[row]]);
      for (const [at, value] of outputFor(replace(changed, moved)).entries()) shuffled[changed[at]] = value;
      return scorer.direction * (score - scorer.score(actual, shuffled));
    });
    const [done, total] = [k + 1, columns.length];
    onProgress?.({ fraction: done / total, done, total, seconds: (performance.now() - started) / 1000 });
    const drop = sum(drops) / repeats;
    return { column: name, drop, deviation: Math.sqrt(sum(drops.map((other) => (other - drop) ** 2)) / repeats) };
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

function tableColumns(given: ReturnType<typeof toTableRows>, { table }: Model): Column[] {
  const all = table ?? [];
  const names = all.filter(({ type }) => type !== "ignore").map(({ name }) => name);
  checkColumnCount(names.length);
  const cellsOf = cellsByName(
    given,
    all.map(({ name }) => name),
  );
  const cells = names.map(cellsOf);
  // Under the model's own names, since the rows may spell them in another way.
  const rows = given.map((_, row) => Object.fromEntries(names.map((name, k) => [name, cells[k][row] ?? null])));
  return names.map((name, k) => ({
    name,
    cells: () => cells[k],
    replace: (chosen, values) => Array.from(chosen, (row, at) => ({ ...rows[row], [name]: values[at] ?? null })),
  }));
}

function matrixColumns(X: Matrix): Column[] {
  const used = X instanceof CsrMatrix ? Int32Array.from(new Set(X.indices)).sort() : range(X.cols);
  checkColumnCount(used.length);
  return Array.from(used, (column) => ({
    name: column,
    cells(): Float64Array {
      const cells = new Float64Array(X.rows);
      forEachRow(X, (row, columns, values) => {
        cells[row] = values[X instanceof CsrMatrix ? columns.indexOf(column) : column] ?? 0;
      });
      return cells;
    },
    replace: (rows, values) => withColumn(X.selectRows(rows), column, values as number[]),
  }));
}

function withColumn(X: Matrix, column: number, cells: readonly number[]): Matrix {
  if (X instanceof DenseMatrix) {
    const data = X.data.slice();
    for (const [row, cell] of cells.entries()) data[row * X.cols + column] = cell;
    return new DenseMatrix(X.rows, X.cols, data);
  }
  const [indptr, indices, values]: number[][] = [[0], [], []];
  const store = (index: number, value: number): void => {
    indices.push(index);
    values.push(value);
  };
  forEachRow(X, (row, columns, stored) => {
    let at = 0;
    for (; columns[at] < column; at++) store(columns[at], stored[at]);
    store(column, cells[row]);
    for (at += Number(columns[at] === column); at < columns.length; at++) store(columns[at], stored[at]);
    indptr.push(indices.length);
  });
  return new CsrMatrix(X.rows, X.cols, indptr, indices, values);
}
