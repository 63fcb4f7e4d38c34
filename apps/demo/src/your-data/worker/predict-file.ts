// Predictions for a second file, which is read the way the training file was.

import {
  type AnyModel,
  findUnknownTexts,
  type Label,
  predictWithScores,
  type Rows,
  type ScoredPredictions,
  SvmError,
  spellingOf,
} from "@svm/core";
import { formatCsv, parseLibsvm } from "@svm/data";
import { type FileOptions, readBySchema, type TableSource } from "@svm/data/internal";
import type { Schema, Spelling } from "@svm/table";
import { columnFor, schemaOf } from "@svm/table/internal";
import type { FilePredictions } from "../messages.js";
import { sourceOf } from "./read-file.js";
import { withControls } from "./remedies.js";

interface NewRows extends Pick<FilePredictions, "columns" | "id" | "warnings"> {
  readonly X: Rows;
  readonly ids?: readonly string[];
  readonly lines?: readonly number[];
}

const PREVIEW_ROWS = 5;

/** `id` is the column to copy, or "" for none. Unless given, it is the one that training took for an identifier. */
export async function predictFile(
  model: AnyModel,
  bytes: Uint8Array,
  id: string | undefined,
  known: FileOptions,
): Promise<FilePredictions> {
  const file: NewRows = model.table
    ? readTable(schemaOf(model.table, spellingOf(model) as Spelling), await sourceOf(bytes), id, known)
    : { X: parseLibsvm(bytes, { zeroBased: model.zeroBased ?? undefined }).X, columns: [], id: "", warnings: [] };
  const { predictions, decisions } = namingLines(file, () => predictionsOf(model, file.X));
  const unknown = findUnknownTexts(model, file.X, file.lines);
  const added = ["prediction", ...(decisions ? ["score"] : [])];
  const header = [file.ids ? (added.includes(file.id) ? `${file.id} (input)` : file.id) : "row", ...added];
  const rows = predictions.map((prediction, row): Label[] => [
    file.ids?.[row] ?? row + 1,
    prediction,
    ...(decisions ? [decisions[row]] : []),
  ]);
  const short = (cell: Label, column: number): string =>
    typeof cell === "number" && column > 0 && !Number.isInteger(cell)
      ? String(Number(cell.toPrecision(4)))
      : String(cell);
  return {
    rows: rows.length,
    columns: file.columns,
    id: file.id,
    preview: { columns: header, cells: rows.slice(0, PREVIEW_ROWS).map((row) => row.map(short)) },
    highest: decisions && (model.kind === "classifier" ? `“${model.classes[1]}”` : "a normal row"),
    csv: new Blob([formatCsv([header, ...rows])], { type: "text/csv" }),
    warnings: [...file.warnings, ...unknown.map((warning) => withControls(warning, undefined))],
  };
}

/** A row's labels are a JSON array, as `svm predict` prints them. */
function predictionsOf(model: AnyModel, X: Rows): ScoredPredictions {
  if (model.kind !== "multi-label") return predictWithScores(model, X);
  return { predictions: model.predict(X).map((labels) => JSON.stringify(labels)) };
}

function namingLines<Result>({ lines }: NewRows, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof SvmError) || !lines) throw error;
    const finding = error.finding
      .replace(/^X, row (\d+)/, (_, row) => `Line ${lines[row]}`)
      .replace(/^X /, "The file ");
    throw new SvmError(error.code, finding, error);
  }
}

function readTable(schema: Schema, source: TableSource, given: string | undefined, known: FileOptions): NewRows {
  const { table, found, isByPlace, asWritten } = readBySchema(source, schema, known);
  const { columns, rows, lines, warnings } = table;
  const names = schema.columns.filter(({ type }) => type).map(({ name }) => name);
  // The page has no place to say that the columns were taken by their order.
  if (isByPlace)
    throw new SvmError(
      "INVALID_FILE",
      `The file needs a first line that names the model's columns: ${names.slice(0, 40).join(", ")}.`,
    );
  const used = new Set(names.map((name) => found.get(name)));
  const id =
    given ??
    found.get(columnFor(schema, "identifier") ?? "") ??
    columns.find((name) => /^id$|[\s_]id$/i.test(name)) ??
    "";
  const relevant = warnings.filter(({ column }) => column === undefined || used.has(column));
  return {
    X: rows,
    lines,
    columns,
    id,
    ids: id === "" ? undefined : asWritten(id),
    warnings: relevant.map((warning) => withControls(warning, undefined)),
  };
}
