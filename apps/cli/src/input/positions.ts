// A file's columns for a model that has no names for its own.

import { SvmError, type TableColumn } from "@svm/core";
import { cellsOf, type LaterFile } from "@svm/data/internal";
import { listColumns } from "@svm/table/internal";
import { printMessage } from "../terminal/print.js";

export function notePositions(columns: readonly string[]): void {
  const finding = "the model has no names for its columns, so they are taken by position";
  printMessage(`note: ${finding}. ${listColumns(columns)} Check that training had them in this order.`);
}

/** Rows with the names that the model's table has made up. Categories stay as the file has them. */
export function rowsByPosition(
  path: string,
  file: LaterFile,
  columns: readonly string[],
  table: readonly TableColumn[],
): object[] {
  const types = [...new Map(table.map(({ name, type }) => [name, type]))];
  const cells = columns.map((column, k) =>
    types[k]?.[1] === "category" ? file.asWritten(column) : cellsOf(file.table, column),
  );
  return file.table.rows.map((_, row) => {
    // One cell may hold a vector of them.
    const values = cells.flatMap((column) => column[row]);
    if (values.length === types.length) return Object.fromEntries(types.map(([name], k) => [name, values[k]]));
    throw new SvmError(
      "SHAPE_MISMATCH",
      `${path} has ${values.length} columns, but the model takes ${types.length}. Name any others with --target and --ignore. ${listColumns(columns)}`,
    );
  });
}
