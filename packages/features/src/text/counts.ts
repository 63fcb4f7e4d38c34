// How often each term occurs in each document.

import { SvmError } from "@svm/linalg";
import { NON_SPACE_RUN } from "./characters.js";
import { forEachWordNgram, type NgramRange } from "./terms.js";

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

/** Finds columns, or −1 for what is not counted: that of a word n-gram, or those of the character n-grams in a word. */
export type ColumnFinder =
  | { readonly unit: "words"; columnOf(term: string): number }
  | { readonly unit: "chars"; listColumns(word: string, out: IntList): void };

/** At 12 bytes each in the matrix, and as much again while it is built. */
const MAX_STORED = 2 ** 27;
/** The columns of the first words met are kept, up to this many columns. Most words of a text are among those. */
const MAX_CACHED = 2 ** 22;

function grown(array: Int32Array, length: number): Int32Array {
  const larger = new Int32Array(length);
  larger.set(array);
  return larger;
}

export class IntList {
  values: Int32Array = new Int32Array(256);
  length = 0;

  push(value: number): void {
    if (this.length === this.values.length) this.values = grown(this.values, 2 * this.length);
    this.values[this.length++] = value;
  }
}

class Counter {
  columns: Int32Array = new Int32Array(256);
  counts: Int32Array = new Int32Array(256);
  stored = 0;
  rowStart = 0;
  /** By column, the position after its latest entry. That is in this row if it is past the row's start. */
  #latest: Int32Array = new Int32Array(256);

  /** Counts the columns in `list` from `start` up to `end`. */
  add(list: Int32Array, start: number, end: number): void {
    if (this.stored + end - start > this.columns.length) this.#makeRoom(end - start);
    const { columns, counts, rowStart } = this;
    let { stored } = this;
    let latest = this.#latest;
    for (let at = start; at < end; at++) {
      const column = list[at];
      if (column < 0) continue;
      if (column >= latest.length) latest = this.#latest = grown(latest, 2 * column);
      if (latest[column] > rowStart) counts[latest[column] - 1]++;
      else {
        columns[stored] = column;
        counts[stored] = 1;
        latest[column] = ++stored;
      }
    }
    this.stored = stored;
  }

  #makeRoom(more: number): void {
    if (this.stored + more > MAX_STORED) throw tooManyValues();
    const length = Math.min(2 * (this.stored + more), MAX_STORED);
    this.columns = grown(this.columns, length);
    this.counts = grown(this.counts, length);
  }
}

/** The documents are normalised. */
export function countTerms(
  documents: readonly string[],
  { ngrams, stopWords }: Analysis,
  finder: ColumnFinder,
  countsEmoji: boolean,
): Counts {
  const indptr = new Int32Array(documents.length + 1);
  const counter = new Counter();
  const found = new IntList();
  const dropped = new Set(stopWords);
  // For each word, where its columns are in `found`: after their number.
  const cache = new Map<string, number>();
  const countDocument = (text: string): void => {
    if (finder.unit === "words") {
      found.length = 0;
      forEachWordNgram(text, ngrams, dropped, countsEmoji, (term) => found.push(finder.columnOf(term)));
      counter.add(found.values, 0, found.length);
      return;
    }
    const words = text.match(NON_SPACE_RUN) ?? [];
    for (let k = 0; k < words.length; k++) {
      let at = cache.get(words[k]);
      if (at === undefined) {
        at = found.length;
        found.push(0);
        finder.listColumns(words[k], found);
        found.values[at] = found.length - at - 1;
        if (found.length <= MAX_CACHED) cache.set(words[k], at);
        else found.length = at;
      }
      counter.add(found.values, at + 1, at + 1 + found.values[at]);
    }
  };
  for (let row = 0; row < documents.length; row++) {
    countDocument(documents[row]);
    indptr[row + 1] = counter.rowStart = counter.stored;
  }
  const { columns, counts, stored } = counter;
  return { indptr, columns: columns.subarray(0, stored), counts: counts.subarray(0, stored) };
}

function tooManyValues(): SvmError {
  return new SvmError("TOO_LARGE", `The text gives over ${MAX_STORED} stored values, which is the limit.`, [
    { advice: "Use words alone", option: "analyzer", value: "words" },
    { advice: "Take fewer rows at a time" },
  ]);
}
