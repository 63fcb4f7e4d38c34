// The order of rows in time.

import type { TableEncoderOptions } from "@svm/features";
import { cellsByName, holdsDates, measureColumn, toTableRows } from "@svm/features/internal";
import { checkList, describe, isList, type Rule, remedy, SvmError, type Warning, warning } from "@svm/linalg";
import type { Rows } from "../models/input.js";

/** A number or a date for each row, or the name of the table's column that holds them. */
export type OrderBy = string | ArrayLike<number | string | Date>;

export const ORDER_BY: Rule = {
  expected: "a column's name, or an array of numbers or dates",
  accepts: (value) => typeof value === "string" || isList(value),
};

/** Fewer rows may be in order by chance. */
const FEWEST_SORTED_ROWS = 10;
/** Less than all, so that late entries, or a run of dates for each shop, do not hide the order. */
const SORTED_SHARE = 0.9;

/** Each row's time as a number. A row for which `isUsed` is false may lack one. */
export function toTimes(
  orderBy: OrderBy,
  X: Rows,
  count: number,
  isUsed: (row: number) => boolean,
  options: TableEncoderOptions = {},
): Float64Array {
  const [name, cells] =
    typeof orderBy === "string" ? [orderBy, columnOf(X, orderBy)] : ["orderBy", Array.from(orderBy)];
  checkList("orderBy", cells, count);
  const { values, refuse } = measureColumn(name, cells, holdsDates(name, cells, options) ? "date" : "number", options);
  const bad = values.findIndex((time, row) => !Number.isFinite(time) && isUsed(row));
  if (bad < 0) return values.map((time) => (Number.isFinite(time) ? time : 0));
  const error = refuse(bad);
  const finding =
    typeof orderBy === "string" ? error.finding : error.finding.replace(/^X(, row \d+).*?:/, "orderBy$1:");
  throw new SvmError(error.code, `${finding} To order the rows in time, each needs a date or a number.`, error);
}

function columnOf(X: Rows, name: string): unknown[] {
  const cells = cellsByName(toTableRows(X), [name])(name);
  if (cells.some((cell) => cell !== undefined)) return cells;
  throw new SvmError("INVALID_OPTION", `orderBy: there is no column ${describe(name)}.`);
}

/** For a table that is about to be shuffled. */
export function sortedDateWarnings(X: Rows, options: TableEncoderOptions): Warning[] {
  const rows = toTableRows(X);
  if (rows.length < FEWEST_SORTED_ROWS) return [];
  const name = Object.keys(rows[0]).find((name) => {
    const cells = rows.map((row) => row[name]);
    return holdsDates(name, cells, options) && isSorted(measureColumn(name, cells, "date", options).values);
  });
  if (name === undefined) return [];
  const finding =
    `The rows are sorted by ${describe(name)}, but are scored in shuffled order, so each is predicted from its ` +
    "neighbours in time. The score on later rows may be far worse.";
  return [{ ...warning("SHUFFLED_TIME", finding, remedy("Score on later rows only", "orderBy", name)), column: name }];
}

/** Rising or falling. */
function isSorted(all: Float64Array): boolean {
  const times = all.filter(Number.isFinite);
  const steps = times.subarray(1).map((time, k) => Math.sign(time - times[k]));
  const [rises, falls] = [1, -1].map((sign) => steps.filter((step) => step === sign).length);
  return (
    times.length >= FEWEST_SORTED_ROWS && rises + falls > 1 && Math.max(rises, falls) >= SORTED_SHARE * (rises + falls)
  );
}
