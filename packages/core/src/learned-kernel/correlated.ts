// Which pairs of columns are offered a contrast. The target has no part in that; cross-validation then keeps or drops them.

import { dot, forEachRow, range, sum } from "@svm/linalg";
import type { View } from "./view.js";

/** Below the first, a gap says little that its columns do not. Above the second, it is mostly rounding. */
const LEAST_CORRELATION = 0.6;
const MOST_CORRELATION = 0.995;
const MOST_PAIRS = 8;
/** A column with fewer values is more like a category. */
const LEAST_VALUES = 10;
const MOST_ROWS = 2000;
/** Among more columns than this, a few contrasts would go unnoticed. */
const MOST_COLUMNS = 200;

/** The most correlated pairs of numbers, by name. */
export function correlatedPairs({ X, starts, columns }: View): string[][] {
  const numbers = [...columns.keys()].filter((j) => columns[j].type === "number");
  if (numbers.length > MOST_COLUMNS) return [];
  const count = Math.min(X.rows, MOST_ROWS);
  const byFeature = new Map(numbers.map((j) => [starts[j], new Float64Array(count)]));
  forEachRow(X.selectRows(range(count).map((k) => Math.floor((k * X.rows) / count))), (row, features, values) => {
    for (let k = 0; k < values.length; k++) {
      const column = byFeature.get(features[k]);
      if (column) column[row] = values[k];
    }
  });
  const measured = [...byFeature.values()].flatMap((values, k) =>
    new Set(values).size > LEAST_VALUES ? [{ name: columns[numbers[k]].name, unit: centredUnit(values) }] : [],
  );
  return measured
    .flatMap((a, k) => measured.slice(k + 1).map((b) => ({ a, b, correlation: Math.abs(dot(a.unit, b.unit)) })))
    .filter(({ correlation }) => correlation > LEAST_CORRELATION && correlation < MOST_CORRELATION)
    .sort((one, other) => other.correlation - one.correlation)
    .slice(0, MOST_PAIRS)
    .map(({ a, b }) => [a.name, b.name]);
}

function centredUnit(values: Float64Array): Float64Array {
  const mean = sum(values) / values.length;
  const centred = values.map((value) => value - mean);
  const length = Math.sqrt(dot(centred, centred));
  return centred.map((value) => value / length);
}
