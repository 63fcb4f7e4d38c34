// A file of named columns, in any format, parsed once and with no type guessed.

import { type NamedRows, nameKey, readTime } from "@svm/table/internal";
import { parseArff } from "../arff/parse.js";
import type { CsvDialect } from "../csv/data.js";
import { type CsvOptions, checkCsvOptions } from "../csv/options.js";
import { type RawCsv, readRawCsv } from "../csv/raw.js";
import type { DataFormat } from "../detect-format.js";
import { parseJsonl } from "../objects/jsonl.js";
import type { Cell } from "../objects/table.js";
import { readSheets, type Sheet } from "../workbook/sheets.js";
import { type DeclaredTable, readStored, type StoredTable } from "./stored.js";

export interface TableSource {
  readonly bytes: Uint8Array;
  /** Any but JSON and ARFF is read as CSV, unless its contents come with it. */
  readonly format: DataFormat;
  /** The rows of a Parquet file, which the caller has read. */
  readonly stored?: StoredTable;
  readonly sheets?: readonly Sheet[];
}

/** The sheet that is wanted, or else all that are visible and have cells. */
export async function readWorkbook(bytes: Uint8Array, wanted: string | undefined): Promise<Sheet[]> {
  const { sheetsOf } = await import("../workbook/read.js");
  return sheetsOf(bytes, wanted);
}

/** From a format whose cells have types of their own. Only ARFF declares a target and weights. */
export type TypedTable = DeclaredTable & Pick<NamedRows, "target" | "weights">;
export type RawTable = RawCsv | TypedTable;

/** A table whose cells have been read. Only CSV has a dialect. */
export type FileTable = TypedTable & { readonly dialect?: CsvDialect };

/** What the user says of how a file is written. */
export type FileOptions = Omit<CsvOptions, "text" | "numbers" | "formats" | "verbatim">;

export function openTable({ bytes, format, stored, sheets }: TableSource, options: FileOptions): RawTable {
  const { missing, notMissing, encoding } = options;
  if (stored) return readStored(stored, { missing, notMissing }, options.names);
  if (format === "jsonl") return parseJsonl(bytes, { missing, notMissing, encoding });
  if (format === "arff") return parseArff(bytes, { missing, notMissing, encoding });
  const checked = checkCsvOptions("parseCsv", options);
  return sheets ? readSheets(sheets, checked) : readRawCsv(bytes, checked);
}

/** A column's cells. JSON may spell its key in another letter case in some rows. */
export function cellsOf({ rows, columns, dialect }: FileTable, name: string): Cell[] {
  const alike = dialect ? [] : columns.filter((other) => other !== name && nameKey(other) === nameKey(name));
  const others = alike.filter((other) => !rows.some((row) => Object.hasOwn(row, name) && Object.hasOwn(row, other)));
  const spellings = [name, ...others];
  return rows.map((row) => row[spellings.find((spelling) => Object.hasOwn(row, spelling)) ?? name] ?? null);
}

/** The first line between two rows that holds none. */
export function firstBlankLine({ rows, lines, dialect }: FileTable): number | undefined {
  if (!dialect || !lines) return undefined;
  const endOf = (k: number): number => lines[k] + Object.values(rows[k]).join().split("\n").length;
  const before = lines.findIndex((line, k) => lines[k + 1] > line + 1 && lines[k + 1] > endOf(k));
  return before < 0 ? undefined : endOf(before);
}

/** A column with more distinct values than this does not hold labels. */
const MOST_LABELS = 40;

/** JSON often holds numbers as text. They are numbers, as in CSV, unless that would lose a label's spelling. ISO 8601 durations count in seconds. */
export function asNumbers(cells: Cell[]): Cell[] {
  if (cells.every((cell) => cell === null || (typeof cell === "string" && /^-?P(\d+D)?T[\d.HM]+S$/.test(cell))))
    return cells.map((cell) => (cell === null ? null : readTime(cell as string)));
  const isNumber = (cell: Cell): boolean =>
    typeof cell === "string" ? /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(cell) : cell === null || typeof cell === "number";
  if (!cells.every(isNumber)) return cells;
  const numbers = cells.map((cell) => (cell === null ? null : Number(cell)));
  const spellings = new Set(cells.map(String)).size;
  return spellings > MOST_LABELS || new Set(numbers).size === spellings ? numbers : cells;
}
