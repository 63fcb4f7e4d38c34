import type { SchemaOptions } from "@svm/table";
import type { TextVectorizerOptions } from "../text/options.js";
import type { TableScale } from "./learn.js";

/** For `TableEncoder`. Unless `target` is given, any column equal to `y` is left out. */
export interface TableEncoderOptions extends SchemaOptions {
  /** By column, the value that replaces a missing one. Unless given, the median, or a category of its own. */
  readonly fill?: Readonly<Record<string, number | string | boolean>>;
  /**
   * Of numbers, dates and times. "standard" unless given; "minmax" maps onto [−1, 1]. "unit" is "standard", and also
   * scales each vector to length 1. "rank" is robust to skew and outliers, marks missing values, gives a date its place
   * in the day, week and year, and scales categories and vectors to count about as much as one number.
   */
  readonly scale?: TableScale;
  /** By column, what its features are multiplied by. A column that is not named gets 1. */
  readonly weights?: Readonly<Record<string, number>>;
  /** With `scale: "rank"`, whether a date counts by how late it is, as well as by its cycles. True unless given. */
  readonly trend?: boolean;
  /** Pairs of columns of numbers. Each gets a feature for the standardised gap between the two, times `weight`. */
  readonly contrasts?: readonly { readonly columns: readonly string[]; readonly weight?: number }[];
  /** For the text columns. */
  readonly text?: TextVectorizerOptions;
  /** Whether a regression sees its target standardised, so that C and epsilon suit any units. True unless given. */
  readonly scaleTarget?: boolean;
}

/** The options that a search chooses. */
export type EncodingChoices = Pick<TableEncoderOptions, "scale" | "weights" | "trend" | "contrasts">;
