// Predictions for a second file, which is read the way the training file was.

import {
  type Label,
  type Model,
  predictWithScores,
  type Rows,
  type Spelling,
  SvmError,
  spellingOf,
  type TableColumn,
} from "@svm/core";
import { type CsvData, type CsvOptions, parseCsv, parseLibsvm } from "@svm/data";
import { nameMatcher } from "@svm/linalg";
import Papa from "papaparse";
import type { FilePredictions } from "../messages.js";
import { typedTable } from "./read-file.js";
import { withControls } from "./remedies.js";

interface NewRows extends Pick<FilePredictions, "columns" | "id" | "warnings"> {
  readonly X: Rows;
  readonly ids?: readonly string[];
  readonly lines?: readonly number[];
}

const PREVIEW_ROWS = 5;
/** Text that a spreadsheet would run as a formula, which a plain number is not. */
const FORMULA = /^(?![+-][\d.]+$)(\s*[=+\-@＝＋－＠]|[\t\r])/;

/** `id` is the column to copy, or "" for none. Unless given, it is the one that training took for an identifier. */
export function predictFile(
  model: Model,
  bytes: Uint8Array,
  id: string | undefined,
  known: CsvOptions,
): FilePredictions {
  const file: NewRows = model.table
    ? readTable(model, model.table, bytes, id, known)
    : { X: parseLibsvm(bytes, { zeroBased: model.zeroBased ?? undefined }).X, columns: [], id: "", warnings: [] };
  const { predictions, decisions } = namingLines(file, () => predictWithScores(model, file.X));
  const added = ["prediction", ...(decisions ? ["score"] : [])];
  const header = [file.ids ? (added.includes(file.id) ? `${file.id} (input)` : file.id) : "row", ...added];
  const rows = predictions.map((prediction, row): Label[] => [
    file.ids?.[row] ?? row + 1,
    prediction,
    ...(decisions ? [decisions[row]] : []),
  ]);
  // Some spreadsheets split cells at a semicolon or a tab, after which a formula could start.
  const quotes = (cell: unknown): boolean => /[;\t]/.test(String(cell));
  const csv = Papa.unparse([header, ...rows], { escapeFormulae: FORMULA, quotes, newline: "\n" });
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
    csv: new Blob([csv, "\n"], { type: "text/csv" }),
    warnings: file.warnings,
  };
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

function readTable(
  model: Model,
  table: readonly TableColumn[],
  bytes: Uint8Array,
  given: string | undefined,
  known: CsvOptions,
): NewRows {
  const { missing, notMissing, formats, ...spelling }: Partial<Spelling> = spellingOf(model) ?? {};
  const namesOf = (...types: TableColumn["type"][]): string[] =>
    table.filter(({ type }) => types.includes(type)).map(({ name }) => name);
  const names = table.map(({ name }) => name);
  const text = namesOf("category", "text", "time", "vector");
  const options: CsvOptions = { ...known, missing, notMissing, formats, names, text, numbers: namesOf("number") };
  const typed = typedTable(bytes, { missing, notMissing });
  const { columns, rows, lines, warnings } = typed ?? checkHeader(readLikeTraining(bytes, options, spelling), table);
  const found = nameMatcher(names)(columns);
  const used = new Set(table.flatMap(({ name, type }) => (type === "ignore" ? [] : found.get(name))));
  const identifier = table.find((column) => column.type === "ignore" && column.reason === "identifier");
  const id = given ?? found.get(identifier?.name ?? "") ?? columns.find((name) => /^id$|[\s_]id$/i.test(name)) ?? "";
  const written = id === "" ? undefined : (typed ?? parseCsv(bytes, { ...options, verbatim: true }));
  const relevant = warnings.filter(({ column }) => column === undefined || used.has(column));
  return {
    ...{ X: rows, lines, columns, id },
    ids: written?.rows.map((row) => String(row[id] ?? "")),
    warnings: relevant.map((warning) => withControls(warning, undefined)),
  };
}

/** The training file's decimal mark and date order are used only where this file's own values leave them open. */
function readLikeTraining(bytes: Uint8Array, options: CsvOptions, { decimal, dateOrder }: Partial<Spelling>): CsvData {
  const first = parseCsv(bytes, options);
  const isOpen = (code: string): boolean => first.warnings.some((warning) => warning.code === code);
  const mayBeGrouped = first.dialect.decimal === "." && first.dialect.separator !== "," && decimal === ",";
  const fitsCommas = (): boolean =>
    parseCsv(bytes, { ...options, decimal: "," }).warnings.every(({ code }) => code !== "STRAY_VALUE");
  const settled = {
    ...(decimal && (isOpen("AMBIGUOUS_NUMBER") || (mayBeGrouped && fitsCommas())) && { decimal }),
    ...(dateOrder && isOpen("AMBIGUOUS_DATE") && { dateOrder }),
  };
  return Object.keys(settled).length > 0 ? parseCsv(bytes, { ...options, ...settled }) : first;
}

/** Without a header, a column is known only by its place, which a missing target before it would shift. */
function checkHeader(csv: CsvData, table: readonly TableColumn[]): CsvData {
  const { dialect, columns } = csv;
  const last = table[table.length - 1];
  const mayLackLast = last.type === "ignore" && columns.length === table.length - 1;
  const isInPlace =
    table.every(({ name }) => /^column\d+$/.test(name)) && (columns.length === table.length || mayLackLast);
  if (dialect.header || isInPlace) return csv;
  const names = table.filter(({ type }) => type !== "ignore").map(({ name }) => name);
  throw new SvmError(
    "INVALID_FILE",
    `The file needs a first line that names the model's columns: ${names.slice(0, 40).join(", ")}.`,
  );
}
