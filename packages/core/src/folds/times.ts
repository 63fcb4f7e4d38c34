// The order of rows in time.

import type { Rows, TableEncoderOptions } from "@svm/features";
import { checkList, describe, isList, type Rule, remedy, SvmError } from "@svm/linalg";
import { cellsByName, findTimeOrder, holdsDates, measureColumn, toTableRows } from "@svm/table/internal";
import type { Splitting } from "./splitter.js";
import { DEFAULT_FOLDS } from "./splitter.js";

/** A number or a date for each row, or the name of the table's column that holds them. */
export type OrderBy = string | ArrayLike<number | string | Date>;

export const ORDER_BY: Rule = {
  expected: "a column's name, or an array of numbers or dates",
  accepts: (value) => typeof value === "string" || isList(value),
};

/** `false` is for a table that is sorted by a date, and is to be shuffled all the same. */
export const ORDER_BY_OR_NONE: Rule = {
  expected: `${ORDER_BY.expected}, or false`,
  accepts: (value) => value === false || ORDER_BY.accepts(value),
};

/** Fewer may be in order by chance. */
const FEWEST_TIMES = 12;

/** Each row's time as a number. A row for which `isUsed` is false may lack one. */
export function toTimes(
  orderBy: OrderBy,
  X: Rows,
  count: number,
  isUsed: (row: number) => boolean,
  options: TableEncoderOptions = {},
): Float64Array {
  const name = typeof orderBy === "string" ? orderBy : "orderBy";
  const cells = typeof orderBy === "string" ? columnOf(X, orderBy) : Array.from(orderBy);
  checkList("orderBy", cells, count);
  const { values, refuse } = measureColumn(name, cells, holdsDates(name, cells, options) ? "date" : "number", options);
  const bad = values.findIndex((time, row) => !Number.isFinite(time) && isUsed(row));
  if (bad < 0) return values.map((time) => (Number.isFinite(time) ? time : 0));
  const error = refuse(bad);
  const finding =
    typeof orderBy === "string" ? error.finding : error.finding.replace(/^X(, row \d+).*?:/, "orderBy$1:");
  const remedies = [remedy("To order the rows in time, each needs a date or a number"), ...error.remedies];
  throw new SvmError(error.code, finding, { ...error, remedies });
}

function columnOf(X: Rows, name: string): unknown[] {
  const cells = cellsByName(toTableRows(X), [name])(name);
  if (cells.some((cell) => cell !== undefined)) return cells;
  throw new SvmError("INVALID_OPTION", `orderBy: there is no column ${describe(name)}.`);
}

/** The order of a table that is sorted by a date, if it has times enough for these folds after some rows are held out. */
export function timeOrderOf(
  X: Rows,
  options: TableEncoderOptions,
  folds: Splitting["folds"] = DEFAULT_FOLDS,
): ReturnType<typeof findTimeOrder> {
  return typeof folds === "number"
    ? findTimeOrder(toTableRows(X), options, Math.max(FEWEST_TIMES, 2 * folds + 2))
    : undefined;
}
