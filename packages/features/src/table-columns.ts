import type { QuantityType, UnusedRole } from "@svm/table/internal";

interface Named {
  readonly name: string;
}

interface Used extends Named {
  /** How many training rows had no value here. */
  readonly missing: number;
  /** Whether some training rows lacked the key itself, so that later ones may too. */
  readonly optional: boolean;
  /** What the column's features are multiplied by, and so its say in a kernel. Absent unless the encoder has `weights`. */
  readonly weight?: number;
  /** If true, a missing number or a category that is not listed is refused, as it was by the pipeline that was imported. */
  readonly strict?: true;
}

/** Some of a column's training values, rising, and the standardised rank of each. */
export interface Ranks {
  readonly quantiles: readonly number[];
  readonly ranks: readonly number[];
}

export type Cycle = "day" | "week" | "year";

/** Becomes one feature, (x − centre) / spread, with `fill` for a missing x. A date counts in days since 1970, and a time in seconds. */
export interface QuantityColumn extends Used {
  readonly type: QuantityType;
  readonly fill: number;
  readonly centre: number;
  readonly spread: number;
  /** The least and the greatest training value. Absent if the model was saved without them. */
  readonly range?: readonly number[];
  /** With these, the feature is the mean of x's rank and of z / √(1 + z²/16), where z is (x − centre) / spread. */
  readonly ranks?: Ranks;
  /** Each gives two more features, for a date's place in it. */
  readonly cycles?: readonly Cycle[];
  /** If false, a date's own feature is always 0, and only its cycles count. */
  readonly trend?: false;
  /** If true, a last feature is 1 for a missing x. */
  readonly marksMissing?: true;
  /** A value that `fill` also replaces. It is compared in float32, as an imported imputer has it. */
  readonly marker?: number;
}

/** Becomes a feature for each category, which is 1 for the row's own. One that is not listed has none. */
export interface CategoryColumn extends Used {
  readonly type: "category";
  /** The most frequent first. "" stands for a missing value, if training had any. Otherwise the first fills in. */
  readonly categories: readonly string[];
  /** In an imported model: for each category, which of the column's features it sets, and to what. */
  readonly codes?: { readonly features: readonly number[]; readonly values: readonly number[] };
  /** What the features are divided by. 1 if absent. */
  readonly spread?: number;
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
  /** The least and the greatest of all the training entries. Absent if the model was saved without them. */
  readonly range?: readonly number[];
  /** Whether each vector is scaled to length 1. */
  readonly unitLength: boolean;
  /** What the entries are divided by. 1 if absent. */
  readonly spread?: number;
}

/** A feature after those of the columns: `weight` times the sum of two quantities' unweighted features, each times its factor. */
export interface Contrast {
  readonly columns: readonly string[];
  readonly factors: readonly number[];
  readonly weight: number;
}

export interface IgnoredColumn extends Named {
  readonly type: "ignore";
  readonly reason: UnusedRole;
  /** It has none. This lets `weight` be read from any column. */
  readonly weight?: undefined;
}

/** What a `TableEncoder` made of one column. */
export type TableColumn = QuantityColumn | CategoryColumn | TextColumn | VectorColumn | IgnoredColumn;
