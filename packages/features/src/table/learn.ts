// The statistics that encode one column: the value for missing cells, its centre and spread, or its categories.

import { DenseMatrix, describe, gather, remedy, SvmError, sum } from "@svm/linalg";
import { compareCodePoints } from "@svm/linalg/internal";
import { columnStatistics } from "../column-statistics.js";
import type { CategoryColumn, MeasuredColumn, VectorColumn } from "../table-columns.js";
import { badCell, textOf, wordOf } from "./cells.js";
import type { ColumnValues } from "./infer.js";
import { expectation, measure, measurer } from "./measure.js";
import { entriesOf, readVector } from "./vectors.js";

export type TableScale = "standard" | "minmax" | "none" | "unit";

export interface TrainingColumn extends ColumnValues {
  /** By row of the table. */
  readonly weights: Float64Array;
  /** The total weight of the rows that have no value here. */
  readonly missingWeight: number;
  readonly fill: unknown;
}

export function learnCategories({
  cells,
  rows,
  weights,
  missingWeight,
  fill,
}: TrainingColumn): Pick<CategoryColumn, "categories"> {
  const totals = new Map<string, number>();
  if (fill !== undefined) totals.set(textOf(fill), Infinity);
  else if (missingWeight > 0 || cells.length === 0) totals.set("", missingWeight);
  for (const [k, cell] of cells.entries()) totals.set(textOf(cell), (totals.get(textOf(cell)) ?? 0) + weights[rows[k]]);
  const ranked = [...totals].sort(([a, totalA], [b, totalB]) => totalB - totalA || compareCodePoints(a, b));
  // The most frequent spelling of a word stands for them all.
  const words = new Map<string, string>();
  for (const [category] of ranked) if (!words.has(wordOf(category))) words.set(wordOf(category), category);
  return { categories: [...words.values()] };
}

export function learnMeasure(
  training: TrainingColumn,
  type: MeasuredColumn["type"],
  scale: TableScale,
): Pick<MeasuredColumn, "fill" | "centre" | "spread" | "range"> {
  const { name, cells, rows, reading } = training;
  const expected = expectation(type, reading);
  const values = new Float64Array(cells.map(measurer(type, reading)));
  const bad = values.findIndex((value) => !Number.isFinite(value));
  if (bad >= 0)
    throw badCell(
      rows[bad],
      name,
      cells[bad],
      expected,
      remedy("Correct it"),
      remedy("If it means no value, list it as missing", "missing"),
    );
  const weights = gather(training.weights, rows);
  const fill = training.fill === undefined ? median(values, weights) : measure(training.fill, type, reading);
  if (!Number.isFinite(fill)) {
    const found = `the fill for ${describe(name)} must be ${expected}, got ${describe(training.fill)}`;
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
  const range = [least[0], most[0]];
  if (scale === "none") return { fill, centre: 0, spread: 1, range };
  if (!(deviation[0] > 0) || least[0] === most[0]) return { fill, centre: fill, spread: 1, range };
  if (scale !== "minmax") return { fill, centre: mean[0], spread: deviation[0], range };
  return { fill, centre: least[0] / 2 + most[0] / 2, spread: most[0] / 2 - least[0] / 2, range };
}

/** The vectors' mean. Their length is the commonest among the first, so that an error names the odd one. */
export function learnVector({ name, cells, rows, weights }: TrainingColumn): Pick<VectorColumn, "fill"> {
  const lengths = cells.slice(0, 25).map((cell) => entriesOf(cell)?.length ?? 0);
  const countOf = (length: number): number => lengths.filter((other) => other === length && other > 0).length;
  const length = lengths.reduce((best, other) => (countOf(other) > countOf(best) ? other : best), 0);
  if (length === 0) throw badCell(rows[0] ?? 0, name, cells[0], "a vector, such as [0.1, 0.2]");
  const [vector, mean] = [new Float64Array(length), new Float64Array(length)];
  const total = sum(gather(weights, rows));
  for (const [k, row] of rows.entries()) {
    readVector(cells[k], vector, row, name);
    for (let entry = 0; entry < length; entry++) mean[entry] += (weights[row] / total) * vector[entry];
  }
  return { fill: Array.from(mean) };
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
