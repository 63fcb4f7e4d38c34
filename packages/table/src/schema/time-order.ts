// The column that a table is sorted by in time. It may be one that is left out, and so has no type in the schema.

import { spaced } from "../cells/names.js";
import { cellsByName, columnNames, type TableRow } from "../columns/rows.js";
import { holdsDates, measureColumn } from "./object-column.js";
import type { SchemaOptions } from "./options.js";

const NAMED_TIME =
  /(^|[^\p{L}])(date|datetime|time|timestamp|ts|epoch|day|week|month|year|period|datum|fecha)$|^(date|timestamp)[^\p{L}]|[^\p{L}]at$/u;

/** Less than all, so that late entries, or a run of dates for each shop, do not hide the order. */
const SORTED_SHARE = 0.9;

/** A column of dates, or of numbers under a name such as "date", that the rows are sorted by. A row with no time gets that of the row above. */
export function findTimeOrder(
  rows: readonly TableRow[],
  options: SchemaOptions,
  fewestTimes: number,
): { name: string; times: Float64Array } | undefined {
  const names = columnNames(rows).filter((name) => name !== options.target && name !== options.weight);
  const cellsOf = cellsByName(rows, names);
  for (const name of names) {
    const isNamed = NAMED_TIME.test(spaced(name));
    if (!isNamed && typeof rows[0][name] === "number") continue;
    const cells = cellsOf(name);
    const hasDates = holdsDates(name, cells, options);
    if (!hasDates && !isNamed) continue;
    const { values } = measureColumn(name, cells, hasDates ? "date" : "number", options);
    const known = values.filter(Number.isFinite);
    if (2 * known.length < rows.length || !isSorted(known) || new Set(known).size < fewestTimes) continue;
    let last = known[0];
    const times = values.map((time) => {
      if (Number.isFinite(time)) last = time;
      return last;
    });
    return { name, times };
  }
  return undefined;
}

/** Rising or falling. */
export function isSorted(times: Float64Array): boolean {
  const steps = times.subarray(1).map((time, k) => Math.sign(time - times[k]));
  const [rises, falls] = [1, -1].map((sign) => steps.filter((step) => step === sign).length);
  return Math.max(rises, falls) >= SORTED_SHARE * (rises + falls);
}
