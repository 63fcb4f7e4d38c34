// The features of a number, a date or a time, in their order: its value, its cycles, and whether it is missing.

import type { QuantityColumn } from "../table-columns.js";
import { CYCLE_DAYS, CYCLE_RADIUS } from "./cycles.js";
import { scaledValue } from "./ranks.js";

interface Part {
  /** What follows the column's name. */
  readonly suffix: string;
  /** Before the column's weight. `null` is a missing value. */
  featureOf(value: number | null): number;
}

export function partsOf(column: QuantityColumn): Part[] {
  const { fill, cycles = [], marksMissing, trend, marker } = column;
  const filled = (value: number | null): number => (value === null || Math.fround(value) === marker ? fill : value);
  const own: Part = { suffix: "", featureOf: (value) => (trend === false ? 0 : scaledValue(filled(value), column)) };
  const places = cycles.flatMap((cycle) =>
    (["cos", "sin"] as const).map(
      (wave): Part => ({
        suffix: `: ${wave} of the ${cycle}`,
        featureOf: (days) => (days === null ? 0 : CYCLE_RADIUS * Math[wave]((2 * Math.PI * days) / CYCLE_DAYS[cycle])),
      }),
    ),
  );
  const mark: Part = { suffix: " is missing", featureOf: (value) => (value === null ? 1 : 0) };
  return [own, ...places, ...(marksMissing ? [mark] : [])];
}
