// The column that a table is sorted by in time. It may be one that is left out, and so has no type in the schema.

import { range } from "@svm/linalg";
import { isNamedTime } from "../cells/names.js";
import { cellsByName, columnNames, type TableRow } from "../columns/rows.js";
import { holdsDates, measureColumn } from "./object-column.js";
import type { SchemaOptions } from "./options.js";
import { isNamedLikeId } from "./roles.js";

/** A number that is a time under any name: 20240131, 202401, or the seconds to nanoseconds since 1970 of a day in 2004 to 2033. */
const TIME_NUMBER = /^(19|20)\d\d(0[1-9]|1[0-2])([0-3]\d)?$|^1[1-9]\d{8}(\d{3}){0,3}(\.\d+)?$/;

/** Less than all, so that late entries, or a run of dates for each shop, do not hide the order. */
const SORTED_SHARE = 0.9;

interface TimeOrder {
  /** The columns that give the times, the coarsest first. */
  readonly names: readonly string[];
  readonly times: Float64Array;
}

/**
 * The time that the rows are sorted by. It may be spread over columns, as a year, a month and a day are. The column that
 * starts over least often leads, and the others order the rows that it leaves tied.
 */
export function findTimeOrder(
  rows: readonly TableRow[],
  options: SchemaOptions,
  fewestTimes: number,
): TimeOrder | undefined {
  const countOf = (times: Float64Array): number => new Set(times).size;
  const columns = timeColumns(rows, options)
    .map((column) => ({ ...column, back: stepsOf(column.times).back, count: countOf(column.times) }))
    .filter(({ count }) => count > 1)
    .sort((a, b) => a.back - b.back || b.count - a.count);
  for (const [place, leader] of columns.entries()) {
    if (!isSorted(leader.times)) continue;
    let order: TimeOrder = leader;
    for (const finer of columns.slice(place + 1)) {
      const times = jointRanks(order.times, finer.times);
      if (isSorted(times) && countOf(times) > countOf(order.times))
        order = { names: [...order.names, ...finer.names], times };
    }
    if (countOf(order.times) >= fewestTimes) return order;
  }
  return undefined;
}

/** The columns of dates, or of numbers that are times by their name or their form. A row with no time gets that of the row above. */
function timeColumns(rows: readonly TableRow[], options: SchemaOptions): TimeOrder[] {
  const names = columnNames(rows).filter((name) => name !== options.target && name !== options.weight);
  const cellsOf = cellsByName(rows, names);
  return names.flatMap((name) => {
    const isTimeNumber = (row: TableRow): boolean => TIME_NUMBER.test(String(row[name]));
    const holdsTimes =
      isNamedTime(name) || (!isNamedLikeId(name) && rows.every((row) => (row[name] ?? "") === "" || isTimeNumber(row)));
    if (!holdsTimes && typeof rows[0][name] === "number") return [];
    const cells = cellsOf(name);
    const hasDates = holdsDates(name, cells, options);
    if (!hasDates && !holdsTimes) return [];
    const { values } = measureColumn(name, cells, hasDates ? "date" : "number", options);
    const known = values.filter(Number.isFinite);
    if (2 * known.length < rows.length) return [];
    let last = known[0];
    const times = values.map((time) => {
      if (Number.isFinite(time)) last = time;
      return last;
    });
    return [{ names: [name], times }];
  });
}

/** Each row's rank by `major`, and where that is tied by `minor`. Rows that are equal in both share a rank. */
function jointRanks(major: Float64Array, minor: Float64Array): Float64Array {
  const compare = (a: number, b: number): number => major[a] - major[b] || minor[a] - minor[b];
  const order = range(major.length).sort(compare);
  const ranks = new Float64Array(order.length);
  for (let k = 1; k < order.length; k++)
    ranks[order[k]] = ranks[order[k - 1]] + Math.sign(compare(order[k], order[k - 1]));
  return ranks;
}

/** How many steps go in the commoner direction, and how many in the other. */
function stepsOf(times: Float64Array): { forward: number; back: number } {
  const steps = times.subarray(1).map((time, k) => Math.sign(time - times[k]));
  const [rises, falls] = [1, -1].map((sign) => steps.filter((step) => step === sign).length);
  return { forward: Math.max(rises, falls), back: Math.min(rises, falls) };
}

/** Rising or falling. */
function isSorted(times: Float64Array): boolean {
  const { forward, back } = stepsOf(times);
  return forward >= SORTED_SHARE * (forward + back);
}
