// A data file of either format, as rows and targets.

import { type Label, type Rows, SvmError } from "@svm/core";
import { type CsvData, type CsvOptions, detectFormat, parseCsv, parseLibsvm } from "@svm/data";
import { nameMatcher } from "@svm/linalg";
import { flagOf } from "../terminal/flag-names.js";
import { printWarnings } from "../terminal/print.js";
import { type DataFlags, indexBase, splitList } from "./data-flags.js";
import { readBytes, withFileName } from "./files.js";

export interface Dataset {
  readonly path: string;
  readonly X: Rows;
  readonly rows: number;
  readonly cols: number;
  /** `null` where a row has no target. */
  readonly y: readonly (Label | null)[];
  /** Of LIBSVM text. */
  readonly zeroBased?: boolean;
  /** Rows of one group stay together in a search. */
  readonly groups?: readonly Label[];
  /** Of CSV: the columns' names, the target's if there is one, and each row's line. */
  readonly columns?: readonly string[];
  readonly target?: string;
  readonly lines?: readonly number[];
  /** Of CSV for a model that takes bare numbers: the columns that `X` holds. */
  readonly featureColumns?: readonly string[];
  /** Of CSV: for each row, its cells in these columns as the file has them. */
  cellsAsWritten?(columns: readonly string[]): string[][];
  /** The first line among the rows that was skipped. */
  readonly blankLine?: number;
}

export interface Source {
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly format: "csv" | "libsvm";
}

/** A column of bare numbers, or nothing at all, could be either format. It is CSV where that is expected. */
export async function openData(path: string, flags: DataFlags, expectsCsv: boolean): Promise<Source> {
  const bytes = await readBytes(path);
  if (expectsCsv && !flags.format && !bytes.includes(":".charCodeAt(0))) return { path, bytes, format: "csv" };
  return { path, bytes, format: flags.format ?? withFileName(path, () => detectFormat(bytes)) };
}

export function libsvmDataset({ path, bytes }: Source, flags: DataFlags, trainedZeroBased?: boolean): Dataset {
  const csvFlag = (
    ["target", "ignore", "missing", "separator", "decimal", "header", "skipLines", "dateOrder"] as const
  ).find((name) => flags[name] !== undefined);
  if (csvFlag) throw notForLibsvm(csvFlag);
  const { X, y, zeroBased, groups } = withFileName(path, () =>
    parseLibsvm(bytes, { zeroBased: indexBase(flags) ?? trainedZeroBased }),
  );
  return { path, X, y, zeroBased, groups, rows: X.rows, cols: X.cols };
}

export function notForLibsvm(option: string): SvmError {
  return new SvmError(
    "INVALID_OPTION",
    `${flagOf(option)} is for CSV, and the data is LIBSVM text. Leave it out, or add --format csv.`,
  );
}

/** `hints` say what the command already knows of the columns. */
export function readCsv(
  { path, bytes }: Source,
  flags: DataFlags,
  hints: Pick<CsvOptions, "text" | "numbers" | "names" | "formats" | "verbatim">,
): CsvData {
  const { separator, quotes, decimal, header, skipLines, dateOrder, encoding } = flags;
  const options = {
    separator,
    quotes,
    decimal,
    header,
    skipLines,
    dateOrder,
    encoding,
    missing: splitList(flags.missing),
    notMissing: splitList(flags.notMissing),
    ...hints,
  };
  return withFileName(path, () => parseCsv(bytes, options));
}

/** Skips the warnings about columns that are not used. */
export function printCsvWarnings({ path }: Source, { warnings }: CsvData, isUsed: (column: string) => boolean): void {
  const relevant = warnings.filter(({ column }) => column === undefined || isUsed(column));
  printWarnings(
    relevant.map((warning) => ({
      ...warning,
      finding: `${path === "-" ? "standard input" : path}: ${warning.finding ?? warning.message}`,
    })),
  );
}

/** By name, or else by number from 1. */
export function findColumn(
  columns: readonly string[],
  wanted: string,
  flag: string,
  match: ReturnType<typeof nameMatcher> = nameMatcher(columns),
): string {
  const [found = /^\d+$/.test(wanted) ? columns[Number(wanted) - 1] : undefined] = match([wanted]).keys();
  if (found !== undefined) return found;
  throw new SvmError(
    "INVALID_OPTION",
    `${flag}: there is no column ${JSON.stringify(wanted)}. ${listColumns(columns)}`,
  );
}

export function findColumns(columns: readonly string[], given: readonly string[] | undefined, flag: string): string[] {
  if (given === undefined) return [];
  const match = nameMatcher(columns);
  return splitList(given, (text) => match([text]).size > 0).map((name) => findColumn(columns, name, flag, match));
}

export function listColumns(columns: readonly string[]): string {
  return `The columns are ${columns
    .slice(0, 40)
    .map((name) => JSON.stringify(name))
    .join(", ")}${columns.length > 40 ? ", …" : ""}.`;
}

/** For a model on bare numbers, which knows its columns by their order alone. */
export function numericRows({ path }: Source, { rows, lines }: CsvData, columns: readonly string[]): number[][] {
  return rows.map((row, k) =>
    columns.map((name) => {
      const cell = row[name];
      if (typeof cell === "number") return cell;
      const found = `line ${lines[k]}, column ${JSON.stringify(name)}: expected a number, got ${cell === null ? "none" : JSON.stringify(cell)}`;
      throw new SvmError(
        "INVALID_DATA",
        `${path}: ${found}. This model takes numbers only; leave other columns out with --ignore.`,
      );
    }),
  );
}

/** Runs `work` on all of a data set's rows, and makes an error name the file's line in place of the row. */
export function withLineNumbers<Result>({ path, lines }: Dataset, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof SvmError) || !lines || !/^[Xy][ ,]/.test(error.message)) throw error;
    const message = error.finding
      .replace(/^[Xy], (?:row|index) (\d+)/, (_, row) => `line ${lines[Number(row)]}`)
      .replace(/^X /, "the file ");
    return withFileName(path, () => {
      throw new SvmError(error.code, message, error);
    });
  }
}

export function checkHasTarget({ path, columns, target }: Dataset, expected?: string): void {
  if (!columns || target !== undefined) return;
  throw new SvmError(
    "INVALID_DATA",
    `${path} lacks the column to predict${expected ? `, ${JSON.stringify(expected)}` : ". Name it with --target"}. ${listColumns(columns)}`,
  );
}
