import { BOOLEAN, COUNT, either, numberRule, oneOf, type Rule, type Rules } from "@svm/linalg";
import { STRINGS } from "@svm/table/internal";
import type { NgramRange } from "./terms.js";

/** For `TextVectorizer`. */
export interface TextVectorizerOptions {
  /** Whether the terms are words, runs of characters within a word, or both. "both" unless given. */
  readonly analyzer?: "words" | "chars" | "both";
  /** The least and the most words in a term. [1, 1] unless given. */
  readonly wordNgrams?: NgramRange;
  /** The least and the most characters in a term. [2, 5] unless given. */
  readonly charNgrams?: NgramRange;
  /** A term must be in at least this many documents. 1 unless given. */
  readonly minCount?: number;
  /** Only this many terms are kept, the most frequent. Words and characters get half each, where both have that many. */
  readonly maxFeatures?: number;
  /** Words that are no terms. Their characters still count. */
  readonly stopWords?: "english" | readonly string[];
  /** True unless given. */
  readonly lowercase?: boolean;
  /** Whether words match without their accents, I, ı, İ and i match, and each emoji is a word. Unless given, true only in a table. */
  readonly fold?: boolean;
  /** Whether a count c counts as 1 + ln c. True unless given. */
  readonly sublinear?: boolean;
  /** Whether rare terms weigh more. Unless given, true without `hashing` and false with it. */
  readonly idf?: boolean;
  /** Hashes the terms into this many columns, for words and for characters each, and keeps no vocabulary. */
  readonly hashing?: number;
}

const MAX_NGRAM = 10;

export const NGRAMS: Rule = {
  expected: `two whole numbers from 1 to ${MAX_NGRAM}, the lower first`,
  accepts: (value) =>
    Array.isArray(value) &&
    value.length === 2 &&
    [1, value[0]].every((least, k) => Number.isInteger(value[k]) && value[k] >= least && value[k] <= MAX_NGRAM),
};

export const TEXT_WIDTH: Rule = /* @__PURE__ */ numberRule(
  `a whole number from 2 to ${2 ** 24}`,
  (width) => Number.isInteger(width) && width >= 2 && width <= 2 ** 24,
);

export function textRules(): Rules<TextVectorizerOptions> {
  return {
    analyzer: oneOf("words", "chars", "both"),
    wordNgrams: NGRAMS,
    charNgrams: NGRAMS,
    minCount: COUNT,
    maxFeatures: COUNT,
    stopWords: either(oneOf("english"), STRINGS),
    lowercase: BOOLEAN,
    fold: BOOLEAN,
    sublinear: BOOLEAN,
    idf: BOOLEAN,
    hashing: TEXT_WIDTH,
  };
}
