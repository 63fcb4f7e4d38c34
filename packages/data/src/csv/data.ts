import type { CellFormat, DateOrder, Decimal, Diagnostic } from "@svm/linalg";

/** `null` is a missing value. Dates are ISO 8601 text. */
export type CsvCell = number | string | null;

/** How the file was read. Each field is also an option. */
export interface CsvDialect {
  /** A space stands for any run of spaces and tabs. */
  readonly separator: string;
  readonly decimal: Decimal;
  /** Present if it was given, or some date shows it. */
  readonly dateOrder?: DateOrder;
  /** By column, a unit, and a decimal mark or date order other than the file's. Present if any column has one. */
  readonly formats?: Readonly<Record<string, CellFormat>>;
  /** Present if quoting was turned off. */
  readonly quotes?: boolean;
  readonly header: boolean;
  readonly skipLines: number;
  readonly encoding: string;
}

/** A guess of the reader that could be wrong, or something that it left out. */
export interface CsvWarning extends Diagnostic {
  readonly code: string;
}

/** A table, or one batch of its rows, and how it was read. */
export interface CsvData {
  readonly columns: string[];
  /** A column holds numbers and nulls, or strings and nulls. */
  readonly rows: Record<string, CsvCell>[];
  /** Each row's first line in the file, from 1. */
  readonly lines: number[];
  readonly dialect: CsvDialect;
  readonly warnings: CsvWarning[];
}
