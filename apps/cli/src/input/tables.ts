// A file of named columns, in any format.

import type { Table } from "@svm/core";
import {
  type Cell,
  type CsvData,
  type CsvOptions,
  parseArff,
  parseCsv,
  parseJsonl,
  type TableData,
  tableFromObjects,
} from "@svm/data";
import { printWarnings } from "../terminal/print.js";
import { type DataFlags, splitList } from "./data-flags.js";
import { withFileName } from "./files.js";
import type { Source } from "./source.js";

/** Only CSV has a dialect, and only ARFF declares its categories. */
export type FileTable = TableData & Pick<Table, "categories"> & Partial<Pick<CsvData, "dialect">>;

/** What the command already knows of the columns. Other formats than CSV have their own types. */
export type Hints = Pick<CsvOptions, "text" | "numbers" | "names" | "formats" | "verbatim">;

export function readTable({ path, bytes, format, objects }: Source, flags: DataFlags, hints: Hints): FileTable {
  const { separator, quotes, decimal, header, skipLines, dateOrder, encoding } = flags;
  const words = { missing: splitList(flags.missing), notMissing: splitList(flags.notMissing) };
  return withFileName(path, () => {
    if (objects) return tableFromObjects(objects, words);
    if (format === "jsonl") return parseJsonl(bytes, words);
    if (format !== "arff")
      return parseCsv(bytes, {
        separator,
        quotes,
        decimal,
        header,
        skipLines,
        dateOrder,
        encoding,
        ...words,
        ...hints,
      });
    // Spread, so that the rows are made here, where an error gets the file's name.
    return { ...parseArff(bytes, words) };
  });
}

/** Skips the warnings about columns that are not used. */
export function printFileWarnings(
  { path }: Source,
  { warnings }: Pick<FileTable, "warnings">,
  isUsed: (column: string) => boolean = () => true,
): void {
  const relevant = warnings.filter(({ column }) => column === undefined || isUsed(column));
  printWarnings(
    relevant.map((warning) => ({
      ...warning,
      finding: `${path === "-" ? "standard input" : path}: ${warning.finding ?? warning.message}`,
    })),
  );
}

/** "line 7", or "row 5" in a file that is not text. */
export function placeOf(lines: readonly number[] | undefined, row: number): string {
  return lines ? `line ${lines[row]}` : `row ${row}`;
}

/** A column's cells. JSON may spell its key in another letter case in some rows. */
export function cellsOf({ rows, columns, dialect }: FileTable, name: string): Cell[] {
  const key = (text: string): string => text.trim().toLowerCase();
  const alike = dialect ? [] : columns.filter((other) => other !== name && key(other) === key(name));
  const others = alike.filter((other) => !rows.some((row) => Object.hasOwn(row, name) && Object.hasOwn(row, other)));
  return rows.map((row) => row[[name, ...others].find((spelling) => Object.hasOwn(row, spelling)) ?? name] ?? null);
}

/** JSON often holds numbers as text. They are numbers, as in CSV, unless that would lose a label's spelling. */
export function asNumbers(cells: Cell[]): Cell[] {
  const isNumber = (cell: Cell): boolean =>
    typeof cell === "string" ? /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(cell) : cell === null || typeof cell === "number";
  if (!cells.every(isNumber)) return cells;
  const numbers = cells.map((cell) => (cell === null ? null : Number(cell)));
  const spellings = new Set(cells.map(String)).size;
  return spellings > 40 || new Set(numbers).size === spellings ? numbers : cells;
}
