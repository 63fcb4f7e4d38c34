import type { Remedy, Rules } from "@svm/linalg";
import type { Survey } from "../columns/survey.js";

/** What a cell is read as. `@svm/features` has an encoding for each of these, and knows nothing more of a type. */
export interface Values {
  readonly quantity: number;
  readonly category: string;
  readonly text: string;
  readonly vector: ArrayLike<number>;
}

/** A type of column. `Format` says how one column is written, and is all that a model saves of the type. */
export interface ColumnType<Kind extends keyof Values, Format = object> {
  readonly gives: Kind;
  /** For a quantity: whether its whole values may be names, as a customer's number is and a date is not. */
  readonly numbersThings?: boolean;
  /** Check a format that was saved, or given as an option. */
  readonly formatRules: Rules<Format>;
  /** For a cell that is not missing. `undefined` if it is not of the type, or is ambiguous. */
  read(cell: unknown, format: Format): Values[Kind] | undefined;
  /** Completes "expected …". */
  expected(format: Format): string;
  /** Completes "expected …, but …", where showing the cell would not make its fault plain. */
  fault?(cell: unknown): string | undefined;
  /** For a type that is spelt differently from one file to the next. Without it, a file's text is passed on as it is. */
  readonly inFile?: FileSpelling<Format>;
}

/** How a file's text becomes the plain cells that `parseCsv` gives. */
export interface FileSpelling<Format> {
  /** The spelling that a file's columns agree on. */
  common(surveys: readonly Survey[]): Format;
  /** `undefined` if the text is not in this format. */
  plain(text: string, format: Format): number | string | undefined;
  /** The survey's numbers, if they are right in this format. */
  scanned?(survey: Survey, format: Format): Float64Array | undefined;
  /** Why the text is not in this format, and what would help. */
  problem(text: string, format: Format): [problem: string, ...remedies: Remedy[]];
  /** What would help a column in which too many cells are not. */
  remedies(survey: Survey, format: Format): Remedy[];
}

export type RowClasses = readonly (readonly unknown[] | null)[];

/** What is known of a column. */
export interface Evidence<Format> {
  readonly name: string;
  readonly survey: Survey;
  /** The cells that are not missing. */
  values(): readonly unknown[];
  /** For each of those cells, the target's classes in its row, or `null` if it has none. Absent with no target. */
  readonly classes?: () => RowClasses;
  /** What the caller states. It overrules the cells. */
  readonly given: Format;
  /** Whether the caller asked for this type. */
  readonly isForced: boolean;
  /** In a file, what the cells leave open is guessed from these, and doubted aloud. Elsewhere it stays open. */
  readonly file?: FileEvidence<Format>;
}

export interface FileEvidence<Format> {
  readonly separator: string;
  readonly width: number;
  /** Whether the file has semicolons or decimal commas. */
  readonly isEuropean: boolean;
  /** The formats of this column in an earlier file, of this file's columns, and of the earlier file as a whole. */
  readonly earlier: Format;
  readonly common: Format;
  readonly trained: Format;
}

export interface Claim<Format> {
  readonly format: Format;
  /** The part of `format` that some cell depends on, if that is not all. */
  readonly needed?: Format;
  /** How many of the cells that cannot be read are no evidence against the type. */
  readonly excused?: number;
  readonly doubts?: readonly (Doubt | undefined)[];
}

/** A reading that could be wrong. */
export interface Doubt {
  readonly code: string;
  /** The first row that it concerns. */
  readonly row: number;
  readonly cause: string;
  readonly remedies?: readonly Remedy[];
}
