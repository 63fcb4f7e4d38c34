import type { CellFormat, DateOrder, Decimal, FileWarning, PlainCell } from "@svm/table/internal";

/** How a file's text is laid out. */
export interface CsvLayout {
  /** A space stands for any run of spaces and tabs. */
  readonly separator: string;
  /** Present if quoting was turned off. */
  readonly quotes?: boolean;
  readonly header: boolean;
  readonly skipLines: number;
  readonly encoding: string;
}

/** How the file was read. Each field is also an option. */
export interface CsvDialect extends CsvLayout {
  readonly decimal: Decimal;
  /** Present if it was given, or some date shows it. */
  readonly dateOrder?: DateOrder;
  /** By column, a unit, and a decimal mark or date order other than the file's. Present if any column has one. */
  readonly formats?: Readonly<Record<string, CellFormat>>;
}

/** A table, or one batch of its rows, and how it was read. */
export interface CsvData {
  readonly columns: string[];
  /** A column holds numbers and nulls, or strings and nulls. `null` is a missing value, and dates are ISO 8601 text. */
  readonly rows: Record<string, PlainCell>[];
  /** Each row's first line in the file, from 1. */
  readonly lines: number[];
  readonly dialect: CsvDialect;
  /** The guesses that could be wrong, and what was left out. */
  readonly warnings: FileWarning[];
}
