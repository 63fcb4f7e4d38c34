// The two forms in which a reader hands over a table. Neither has a type that the file does not declare.

import type { PlainNumber } from "../cells/plain-number.js";
import type { TableRow } from "./rows.js";

/** A column's cells, by row. An array is one. */
export interface Cells<Cell = unknown> {
  readonly length: number;
  at(row: number): Cell | undefined;
  /** Has `number` read a cell where it lies in the file's text, which spares making a string of it. */
  scan?(row: number, number: PlainNumber): boolean;
}

/** From a file in which every cell is text, such as CSV. */
export interface TextColumns {
  readonly columns: readonly string[];
  /** For each column, trimmed. */
  readonly cells: readonly Cells<string>[];
  /** Each row's first line in the file. */
  readonly lines: readonly number[];
  readonly separator: string;
}

/** Rows of named cells. The results of `parseCsv`, `parseJsonl` and `parseArff` are such tables. */
export interface NamedRows {
  readonly rows: readonly TableRow[];
  /** In the file's order. Unless given, the keys of the rows. */
  readonly columns?: readonly string[];
  /** Each row's line in its file, which errors then name. */
  readonly lines?: readonly number[];
  /** The values of the columns that are declared to hold categories, even where they are numbers. */
  readonly categories?: ReadonlyMap<string, readonly (number | string | boolean)[]>;
  /** The column to predict, if the file says. A column for each label is given as "a,b,c". */
  readonly target?: string;
  /** How much each row counts, if the file says. */
  readonly weights?: readonly number[];
}
