import { CsrMatrix, describe, SvmError, type Warning } from "@svm/linalg";
import { copyData } from "@svm/linalg/internal";
import type { Feature } from "../feature.js";
import type { Rows } from "../input.js";
import { joinColumns } from "../join-columns.js";
import { Step } from "../step.js";
import { type Analysis, type ColumnFinder, type Counts, countTerms } from "./counts.js";
import { columnFinder } from "./finders.js";
import { type Normalisation, normalise } from "./terms.js";

/** The columns of one analysis. In each row they are scaled to length 1 together. */
export interface Vocabulary extends Analysis {
  readonly width: number;
  /** Each column's term, or `null` if terms are hashed. */
  readonly terms: readonly string[] | null;
  /** The number of training documents that have each column, or `null` for no inverse document frequency. */
  readonly frequencies: readonly number[] | null;
}

export interface TextState extends Normalisation {
  readonly sublinear: boolean;
  /** The number of training documents. */
  readonly documents: number;
  readonly vocabularies: readonly Vocabulary[];
}

/** A fitted `TextVectorizer`. */
export class TextEncoding extends Step {
  readonly warnings: readonly Warning[] = Object.freeze([]);
  readonly inputWidth = NaN;
  readonly outputWidth: number;
  readonly #state: TextState;
  readonly #idf: readonly (Float64Array | null)[];
  /** Built at the first `transform`, which a step that is only sent to another thread never has. */
  #finders: readonly ColumnFinder[] | undefined;

  constructor(state: TextState) {
    super();
    this.#state = state;
    this.outputWidth = state.vocabularies.reduce((total, { width }) => total + width, 0);
    this.#idf = state.vocabularies.map(({ frequencies }) => inverseFrequencies(frequencies, state.documents));
    Object.freeze(this);
  }

  /** A row for each string. Terms that training never saw are not counted. */
  transform(X: Rows): CsrMatrix {
    const { fold, sublinear, vocabularies } = this.#state;
    const documents = toDocuments(X).map((text) => normalise(text, this.#state));
    this.#finders ??= vocabularies.map((own) => columnFinder(own, own.terms, own.width));
    const counted = this.#finders.map((find, k) => countTerms(documents, vocabularies[k], find, fold));
    return joinColumns(
      counted.map((counts, k) => weigh(sorted(counts), vocabularies[k].width, this.#idf[k], sublinear)),
    );
  }

  /** Whether each document has a term that training saw. Punctuation counts only where there is nothing else. */
  knows(documents: readonly string[]): boolean[] {
    const bare = documents.map((text) => text.replace(/[!-/:-@[-`{-~]/g, " ").trim() || text);
    const { indptr } = this.transform(bare);
    return documents.map((_, row) => indptr[row + 1] > indptr[row]);
  }

  /** Beside words, a run of characters is in quotes. A hashed column has only its number. */
  override featureAt(column: number): Feature {
    const [first, second] = this.#state.vocabularies;
    const [{ unit, terms }, place] = column < first.width ? [first, column] : [second, column - first.width];
    if (!terms) return { name: `${unit} #${place}`, type: "hashed", centre: 0, spread: 1 };
    return { name: second && unit === "chars" ? `"${terms[place]}"` : terms[place], type: unit, centre: 0, spread: 1 };
  }

  toJSON(): Record<string, unknown> {
    const { fold, ...others } = this.#state;
    return copyData({ type: "text", ...others, ...(fold && { fold }) });
  }
}

export function toDocuments(X: unknown): readonly string[] {
  if (!Array.isArray(X))
    throw new SvmError("INVALID_DATA", `X must be an array of strings, one for each row, got ${describe(X)}.`);
  const row = X.findIndex((text) => typeof text !== "string");
  if (row < 0) return X;
  const found = `X, row ${row}: expected a string, got ${describe(X[row])}.`;
  throw new SvmError("INVALID_DATA", `${found} Give "" for no text. For objects, fit a TableEncoder.`, { row });
}

/** Smoothed as if one more document held every term. */
export function inverseFrequencies(frequencies: readonly number[] | null, documents: number): Float64Array | null {
  if (!frequencies) return null;
  const idf = new Float64Array(frequencies.length);
  for (let k = 0; k < idf.length; k++) idf[k] = Math.log((1 + documents) / (1 + frequencies[k])) + 1;
  return idf;
}

/** Sorts each row by column, in place. It costs nothing for the columns that the rows lack. */
function sorted(counted: Counts): Counts {
  const { indptr, columns, counts } = counted;
  // A column is below 2²⁵ and a count below 2²⁸, so one number holds both.
  const keys = new Float64Array(columns).map((column, at) => column * 2 ** 28 + counts[at]);
  for (let row = 1; row < indptr.length; row++) keys.subarray(indptr[row - 1], indptr[row]).sort();
  for (let at = 0; at < keys.length; at++) {
    columns[at] = keys[at] / 2 ** 28;
    counts[at] = keys[at] - columns[at] * 2 ** 28;
  }
  return counted;
}

/** TF-IDF, in rows of length 1. Each row of `counted` must be sorted. */
export function weigh(counted: Counts, width: number, idf: Float64Array | null, sublinear: boolean): CsrMatrix {
  const { indptr, columns, counts } = counted;
  const values = new Float64Array(columns.length);
  const weighRow = (start: number, end: number): void => {
    let squares = 0;
    for (let at = start; at < end; at++) {
      const count = counts[at];
      const value = (sublinear && count > 1 ? 1 + Math.log(count) : count) * (idf ? idf[columns[at]] : 1);
      values[at] = value;
      squares += value * value;
    }
    const length = Math.sqrt(squares);
    for (let at = start; at < end; at++) values[at] /= length;
  };
  for (let row = 0; row + 1 < indptr.length; row++) weighRow(indptr[row], indptr[row + 1]);
  return new CsrMatrix(indptr.length - 1, width, indptr, columns, values);
}
