import { rowsOf, TextReader } from "@svm/table/internal";
import type { TextOrBytes } from "../text.js";
import type { CsvData } from "./data.js";
import { type CsvOptions, checkCsvOptions } from "./options.js";
import { type RawCsv, readRawCsv } from "./raw.js";

/** Reads a table of delimited text. What the options leave open is decided from the whole input. */
export function parseCsv(input: TextOrBytes, options: CsvOptions = {}): CsvData {
  const checked = checkCsvOptions("parseCsv", options);
  const raw = readRawCsv(input, checked);
  return toCsvData(raw, new TextReader(raw.columns, checked), checked.verbatim);
}

export function toCsvData(raw: RawCsv, reader: TextReader, verbatim: boolean = false): CsvData {
  const { columns, lines } = raw;
  const { rows, spelling, warnings } = reader.read(raw);
  const written = (): (string | null)[][] => raw.cells.map((cells) => lines.map((_, row) => cells.at(row) || null));
  return {
    columns,
    rows: verbatim ? rowsOf(columns, written(), lines.length) : rows,
    lines,
    dialect: { ...raw.dialect, ...spelling },
    warnings: raw.warnings.concat(verbatim ? [] : warnings),
  };
}
