// The statistics that encode one column: the value for missing cells, its centre and spread, or its categories.

import { DenseMatrix, describe, gather, SvmError, sum } from "@svm/linalg";
import { compareCodePoints } from "@svm/linalg/internal";
import { badCell, columnType, textOf, type UsedColumn, wordOf } from "@svm/table/internal";
import { columnStatistics } from "../column-statistics.js";
import type { CategoryColumn, QuantityColumn, VectorColumn } from "../table-columns.js";
import { learnCycles } from "./cycles.js";
import { learnRanks } from "./ranks.js";
import { checkLength } from "./vectors.js";

export type TableScale = "standard" | "minmax" | "none" | "unit" | "rank";

export interface TrainingColumn<Value> {
  readonly column: UsedColumn;
  /** The values that are not missing, and the rows that they are in. */
  readonly values: readonly Value[];
  readonly rows: readonly number[];
  /** By row of the table. */
  readonly weights: Float64Array;
  /** The number and the total weight of the rows that have no value here. */
  readonly missing: number;
  readonly missingWeight: number;
  readonly fill: unknown;
}

/** Words in fewer than `minCount` rows are pooled: like an unseen one, each is none of the categories. */
export function learnCategories(
  training: TrainingColumn<string>,
  minCount: number,
): Pick<CategoryColumn, "categories"> {
  const { values, rows, weights, missingWeight, fill } = training;
  const spellings = new Map<string, { weight: number; count: number }>();
  // These two come from no row.
  if (fill !== undefined) spellings.set(textOf(fill), { weight: Infinity, count: Infinity });
  else if (missingWeight > 0) spellings.set("", { weight: missingWeight, count: Infinity });
  for (const [k, text] of values.entries()) {
    const tally = spellings.get(text) ?? { weight: 0, count: 0 };
    if (tally.count++ === 0) spellings.set(text, tally);
    tally.weight += weights[rows[k]];
  }
  const ranked = [...spellings].sort(([a, ofA], [b, ofB]) => ofB.weight - ofA.weight || compareCodePoints(a, b));
  // The most frequent spelling of a word stands for them all.
  const words = new Map<string, { text: string; count: number }>();
  for (const [text, { count }] of ranked) {
    const word = words.get(wordOf(text));
    if (word) word.count += count;
    else words.set(wordOf(text), { text, count });
  }
  const categories = [...words.values()].filter(({ count }) => count >= minCount).map(({ text }) => text);
  return { categories: categories.length > 0 ? categories : [""] };
}

export function learnQuantity(
  training: TrainingColumn<number>,
  scale: TableScale,
): Pick<QuantityColumn, "fill" | "centre" | "spread" | "range"> {
  const { name, type, format } = training.column;
  const { read, expected } = columnType(type);
  const values = new Float64Array(training.values);
  const weights = gather(training.weights, training.rows);
  const fill = training.fill === undefined ? median(values, weights) : read(training.fill, format);
  if (typeof fill !== "number") {
    const found = `the fill for ${describe(name)} must be ${expected(format)}, got ${describe(training.fill)}`;
    throw new SvmError("INVALID_OPTION", `TableEncoder: ${found}.`);
  }
  const withLast = (entries: Float64Array, last: number): Float64Array => {
    const longer = new Float64Array(entries.length + 1).fill(last);
    longer.set(entries);
    return longer;
  };
  const { least, most, mean, deviation } = columnStatistics(
    new DenseMatrix(values.length + 1, 1, withLast(values, fill)),
    withLast(weights, training.missingWeight),
  );
  // A column of zeros has no statistics.
  const range = [least[0] ?? 0, most[0] ?? 0];
  if (scale === "none") return { fill, centre: 0, spread: 1, range };
  if (!(deviation[0] > 0) || least[0] === most[0]) return { fill, centre: fill, spread: 1, range };
  if (scale !== "minmax") return { fill, centre: mean[0], spread: deviation[0], range };
  return { fill, centre: least[0] / 2 + most[0] / 2, spread: most[0] / 2 - least[0] / 2, range };
}

/** What `scale: "rank"` adds to a quantity. A date gets no ranks, so that its trend carries on past the last one. */
export function learnRobust(
  training: TrainingColumn<number>,
  range: readonly number[],
): Pick<QuantityColumn, "ranks" | "cycles" | "marksMissing"> {
  const { column, values, rows, weights, missing, fill } = training;
  const mark = missing > 0 && fill === undefined && ({ marksMissing: true } as const);
  if (column.type === "date") return { cycles: learnCycles(values, range), ...mark };
  return { ranks: learnRanks(new Float64Array(values), gather(weights, rows)), ...mark };
}

/** The root of the entries' total variance. Divided by it, a vector varies as much as one standardised number. */
export function vectorSpread(
  { values, rows, weights }: TrainingColumn<ArrayLike<number>>,
  mean: readonly number[],
): number {
  const total = sum(gather(weights, rows));
  let variance = 0;
  for (const [k, row] of rows.entries())
    for (let entry = 0; entry < mean.length; entry++)
      variance += (weights[row] / total) * (values[k][entry] - mean[entry]) ** 2;
  const isConstant = values.every((vector) => mean.every((_, entry) => vector[entry] === values[0][entry]));
  return !isConstant && variance > 0 && variance < Infinity ? Math.sqrt(variance) : 1;
}

/** The vectors' mean and range. Their length is the commonest among the first, so that an error names the odd one. */
export function learnVector({
  column,
  values,
  rows,
  weights,
}: TrainingColumn<ArrayLike<number>>): Pick<VectorColumn, "fill" | "range"> {
  const lengths = values.slice(0, 25).map(({ length }) => length);
  const countOf = (length: number): number => lengths.filter((other) => other === length && other > 0).length;
  const length = lengths.reduce((best, other) => (countOf(other) > countOf(best) ? other : best), 0);
  if (length === 0) throw badCell(rows[0] ?? 0, column.name, "expected a vector, such as [0.1, 0.2], got none");
  const mean = new Float64Array(length);
  const total = sum(gather(weights, rows));
  let least = Infinity;
  let most = -Infinity;
  for (const [k, row] of rows.entries()) {
    const vector = values[k];
    checkLength(vector, length, row, column.name);
    for (let entry = 0; entry < length; entry++) {
      const value = vector[entry];
      mean[entry] += (weights[row] / total) * value;
      if (value < least) least = value;
      if (value > most) most = value;
    }
  }
  return { fill: Array.from(mean), range: [least, most] };
}

/** The least value with half the weight at or below it. */
function median(values: Float64Array, weights: Float64Array): number {
  if (values.length > 0 && weights.every((weight) => weight === 1)) return values.toSorted()[(values.length - 1) >> 1];
  const order = Array.from(values.keys()).sort((a, b) => values[a] - values[b]);
  let left = weights.reduce((total, weight) => total + weight, 0) / 2;
  for (const k of order) {
    left -= weights[k];
    if (left <= 0) return values[k];
  }
  return 0;
}
