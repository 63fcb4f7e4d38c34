// How often each term occurs in each document.

import { SvmError } from "@svm/linalg";
import { NON_SPACE_RUN } from "./characters.js";
import { forEachCharNgram, forEachWordNgram, type NgramRange } from "./terms.js";

/** Which terms are taken from a document. */
export interface Analysis {
  readonly unit: "words" | "chars";
  readonly ngrams: NgramRange;
  /** Dropped before words are joined into n-grams. */
  readonly stopWords: readonly string[];
}

/** Compressed rows, as in a `CsrMatrix`, but with each row's columns in order of first appearance. */
export interface Counts {
  readonly indptr: Int32Array;
  readonly columns: Int32Array;
  readonly counts: Int32Array;
}

/** At 12 bytes each in the matrix, and as much again while it is built. */
const MAX_STORED = 2 ** 27;
/** The columns of the first words met are kept, up to this many columns. Most words of a text are among those. */
const MAX_CACHED = 2 ** 22;

function grown(array: Int32Array, length: number): Int32Array {
  const larger = new Int32Array(length);
  larger.set(array);
  return larger;
}

/** `columnOf` gives −1 for a term that is not counted. The documents are normalised. */
export function countTerms(
  documents: readonly string[],
  { unit, ngrams, stopWords }: Analysis,
  columnOf: (term: string) => number,
): Counts {
  const indptr = new Int32Array(documents.length + 1);
  let [columns, counts]: Int32Array[] = [new Int32Array(256), new Int32Array(256)];
  let [stored, rowStart] = [0, 0];
  // By column, the position after its latest entry. That is in this row if it is past the row's start.
  let latest: Int32Array = new Int32Array(256);
  const count = (column: number): void => {
    if (column < 0) return;
    if (column >= latest.length) latest = grown(latest, 2 * column);
    if (latest[column] > rowStart) counts[latest[column] - 1]++;
    else {
      if (stored === columns.length) {
        if (stored === MAX_STORED) throw tooManyValues();
        [columns, counts] = [grown(columns, 2 * stored), grown(counts, 2 * stored)];
      }
      columns[stored] = column;
      counts[stored] = 1;
      latest[column] = ++stored;
    }
  };

  const dropped = new Set(stopWords);
  const countTerm = (term: string): void => count(columnOf(term));
  const cache = new Map<string, number[]>();
  let cached = 0;
  const countChars = (word: string): void => {
    let found = cache.get(word);
    if (!found) {
      if (cached > MAX_CACHED || word.length > 100) return void forEachCharNgram(word, ngrams, countTerm);
      const own: number[] = [];
      forEachCharNgram(word, ngrams, (term) => own.push(columnOf(term)));
      cache.set(word, own);
      cached += own.length;
      found = own;
    }
    for (let k = 0; k < found.length; k++) count(found[k]);
  };
  for (let row = 0; row < documents.length; row++) {
    if (unit === "words") forEachWordNgram(documents[row], ngrams, dropped, countTerm);
    else for (const word of documents[row].match(NON_SPACE_RUN) ?? []) countChars(word);
    indptr[row + 1] = rowStart = stored;
  }
  return { indptr, columns: columns.subarray(0, stored), counts: counts.subarray(0, stored) };
}

function tooManyValues(): SvmError {
  return new SvmError("TOO_LARGE", `The text gives over ${MAX_STORED} stored values, which is the limit.`, [
    { advice: "Use words alone", option: "analyzer", value: "words" },
    { advice: "Take fewer rows at a time" },
  ]);
}
