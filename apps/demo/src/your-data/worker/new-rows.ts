// A second file, which is read the way the training file was.

import { type AnyModel, type CsrMatrix, SvmError, spellingOf } from "@svm/core";
import { parseLibsvm } from "@svm/data";
import { type FileOptions, type FileTable, firstBlankLine, readBySchema } from "@svm/data/internal";
import { describe } from "@svm/linalg";
import type { Spelling } from "@svm/table";
import { listColumns, schemaOf } from "@svm/table/internal";
import { sourceOf } from "./read-file.js";
import { placeOf, withControls } from "./remedies.js";

export interface NewRows extends Pick<FileTable, "lines" | "dialect"> {
  readonly X: FileTable["rows"] | CsrMatrix;
  readonly columns: readonly string[];
  /** The file's name for each of the model's columns. */
  readonly found: ReadonlyMap<string, string>;
  /** The first line between two rows that holds none. */
  readonly blankLine?: number;
  readonly warnings: readonly string[];
  asWritten(column: string): string[];
}

export async function readNewRows(model: AnyModel, bytes: Uint8Array, known: FileOptions): Promise<NewRows> {
  if (!model.table) {
    const { X } = parseLibsvm(bytes, { zeroBased: model.zeroBased ?? undefined });
    return { X, columns: [], found: new Map(), warnings: [], asWritten: () => [] };
  }
  const schema = schemaOf(model.table, spellingOf(model) as Spelling);
  const { table, found, isByPlace, asWritten } = readBySchema(await sourceOf(bytes), schema, known);
  const { columns, rows, lines, dialect, warnings } = table;
  const names = schema.columns.filter(({ type }) => type).map(({ name }) => name);
  // Columns in another order would give wrong predictions that look right.
  if (isByPlace)
    throw new SvmError(
      "INVALID_FILE",
      `The file needs a first line that names the model's columns: ${names.slice(0, 40).join(", ")}.`,
    );
  const used = new Set(names.map((name) => found.get(name)));
  const relevant = warnings.filter(({ column }) => column === undefined || used.has(column));
  return {
    X: rows,
    columns,
    found,
    lines,
    dialect,
    blankLine: firstBlankLine(table),
    warnings: relevant.map((warning) => withControls(warning, undefined)),
    asWritten,
  };
}

/** The model knows its input as `X`, and a row by its place there. */
export function namingLines<Result>({ columns, lines }: NewRows, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof SvmError)) throw error;
    const { code, finding, row, column } = error;
    const line = row === undefined ? undefined : lines?.[row];
    if (code !== "SHAPE_MISMATCH" || column === undefined) throw new SvmError(code, finding, { ...error, line });
    const lack = `lacks the column ${describe(column)}, which the model uses.`;
    throw new SvmError(
      code,
      row === undefined ? `The file ${lack} ${listColumns(columns)}` : `${placeOf(row, line)} ${lack}`,
    );
  }
}
