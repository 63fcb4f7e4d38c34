import type { CellFormat } from "@svm/linalg";

interface Named {
  readonly name: string;
}

interface Used extends Named {
  /** How many training rows had no value here. */
  readonly missing: number;
  /** Whether some training rows lacked the key itself, so that later ones may too. */
  readonly optional: boolean;
}

/** Becomes one feature, (x − centre) / spread, with `fill` for a missing x. A date counts in days since 1970, and a time in seconds. */
export interface MeasuredColumn extends Used {
  readonly type: "number" | "date" | "time";
  readonly fill: number;
  readonly centre: number;
  readonly spread: number;
  /** The least and the greatest training value. Older models lack it. */
  readonly range?: readonly number[];
}

/** Becomes a feature for each category, which is 1 for the row's own. An unseen category has none. */
export interface CategoryColumn extends Used {
  readonly type: "category";
  /** The most frequent first. "" stands for a missing value, if training had any. Otherwise the first fills in. */
  readonly categories: readonly string[];
}

/** Becomes a feature for each term, as a `TextVectorizer` gives them. A missing value has none. */
export interface TextColumn extends Used {
  readonly type: "text";
  readonly features: number;
}

/** Becomes a feature for each entry. The entries are not standardised. */
export interface VectorColumn extends Used {
  readonly type: "vector";
  /** The mean of the training vectors, which stands in for a missing one. */
  readonly fill: readonly number[];
  /** Whether each vector is scaled to length 1. */
  readonly unitLength: boolean;
}

export interface IgnoredColumn extends Named {
  readonly type: "ignore";
  readonly reason: "asked" | "target" | "identifier" | "constant" | "empty";
}

/** The user's additions to the words for a missing value, in any letter case, and exceptions to them. */
export interface Words {
  readonly missing: readonly string[];
  readonly notMissing: readonly string[];
}

/** How the training rows were written. A model keeps it, so that later ones are read the same way. */
export interface Spelling extends Words {
  readonly decimal: "." | "," | null;
  readonly dateOrder: "dmy" | "mdy" | null;
  /** By column, its unit, and a decimal mark or date order of its own. Older models lack it. */
  readonly formats?: Readonly<Record<string, CellFormat>>;
}

/** What a `TableEncoder` made of one column. */
export type TableColumn = MeasuredColumn | CategoryColumn | TextColumn | VectorColumn | IgnoredColumn;
