// Chooses the terms that become columns.

import { range, remedy, SvmError } from "@svm/linalg";
import { compareCodePoints } from "@svm/linalg/internal";
import { type Analysis, type ColumnFinder, type Counts, countTerms } from "./counts.js";
import type { Vocabulary } from "./encoding.js";
import { columnFinder } from "./finders.js";
import { listNodes, Trie } from "./trie.js";

/** Of one analysis, before any is dropped. They take about 100 bytes each. */
const MAX_TERMS = 5_000_000;

/** Every term of some documents, numbered in order of first appearance, or by its hash. */
export interface Survey {
  readonly analysis: Analysis;
  readonly terms: readonly string[] | null;
  /** The terms' numbers, in their order by code point. */
  readonly order: Int32Array;
  readonly counts: Counts;
  /** By term, the documents that have it and its occurrences in all, among the rows that have weight. */
  readonly frequencies: Int32Array;
  readonly totals: Float64Array;
}

export function surveyTerms(
  documents: readonly string[],
  weights: Float64Array,
  analysis: Analysis,
  hashing: number | undefined,
  countsEmoji: boolean,
): Survey {
  const { counts, terms, order } = hashing
    ? {
        counts: countTerms(documents, analysis, columnFinder(analysis, null, hashing), countsEmoji),
        terms: null,
        order: range(hashing),
      }
    : (analysis.unit === "words" ? countWords : countChars)(documents, analysis, countsEmoji);
  const frequencies = new Int32Array(order.length);
  const totals = new Float64Array(frequencies.length);
  const { indptr, columns, counts: occurrences } = counts;
  for (let row = 0; row < documents.length; row++) {
    if (weights[row] === 0) continue;
    for (let at = indptr[row]; at < indptr[row + 1]; at++) {
      frequencies[columns[at]]++;
      totals[columns[at]] += occurrences[at];
    }
  }
  return { analysis, terms, order, counts, frequencies, totals };
}

type Found = Pick<Survey, "counts" | "terms" | "order">;

function countWords(documents: readonly string[], analysis: Analysis, countsEmoji: boolean): Found {
  const numbers = new Map<string, number>();
  const columnOf = (term: string): number => {
    const known = numbers.get(term);
    if (known !== undefined) return known;
    if (numbers.size === MAX_TERMS) throw tooManyTerms();
    return numbers.set(term, numbers.size).size - 1;
  };
  const counts = countTerms(documents, analysis, { unit: "words", columnOf }, countsEmoji);
  const terms = [...numbers.keys()];
  // JavaScript's own order is quicker, and differs only at code points above D7FF.
  const sorted = terms.toSorted(documents.some((text) => /[\ud800-\udfff]/.test(text)) ? compareCodePoints : undefined);
  return { counts, terms, order: new Int32Array(sorted.map(columnOf)) };
}

/** The runs that are shorter than any term are numbered too, and occur in no document. */
function countChars(documents: readonly string[], analysis: Analysis): Found {
  const trie = new Trie();
  const finder: ColumnFinder = {
    unit: "chars",
    listColumns(word, out): void {
      listNodes(trie, word, analysis.ngrams, out);
      if (trie.size > MAX_TERMS) throw tooManyTerms();
    },
  };
  const counts = countTerms(documents, analysis, finder, false);
  const { runs, order } = trie.list();
  return { counts, terms: runs, order };
}

function tooManyTerms(): SvmError {
  return new SvmError("TOO_LARGE", `The text has over ${MAX_TERMS} different terms, which is the limit.`, [
    remedy("Hash them", "hashing", 2 ** 18),
    remedy("Use words alone", "analyzer", "words"),
  ]);
}

/** For each survey, the numbers of the terms to keep, in the terms' order by code point. */
export function chooseTerms(surveys: readonly Survey[], minCount: number, maxFeatures: number): Int32Array[] {
  const frequent = surveys.map(({ terms, order, frequencies }) => {
    if (!terms) return order;
    const kept = new Int32Array(order.length);
    let count = 0;
    for (let k = 0; k < order.length; k++) if (frequencies[order[k]] >= minCount) kept[count++] = order[k];
    return kept.subarray(0, count);
  });
  let room = maxFeatures;
  return frequent.map((kept, k) => {
    const reserved = Math.min(frequent[k + 1]?.length ?? 0, Math.floor(room / 2));
    const size = Math.min(kept.length, room - reserved);
    room -= size;
    if (size === kept.length) return kept;
    const { totals } = surveys[k];
    const places = range(kept.length).sort((a, b) => totals[kept[b]] - totals[kept[a]] || a - b);
    return places
      .slice(0, size)
      .sort()
      .map((place) => kept[place]);
  });
}

export function vocabularyOf({ analysis, terms, frequencies }: Survey, kept: Int32Array, idf: boolean): Vocabulary {
  const pick = <Value>(values: ArrayLike<Value>): Value[] => {
    const picked: Value[] = [];
    for (let column = 0; column < kept.length; column++) picked.push(values[kept[column]]);
    return picked;
  };
  return { ...analysis, width: kept.length, terms: terms && pick(terms), frequencies: idf ? pick(frequencies) : null };
}

/** The survey's counts of the kept terms, in their columns and sorted. It reuses the survey's arrays. */
export function keptCounts({ counts: { indptr, columns, counts }, frequencies }: Survey, kept: Int32Array): Counts {
  const columnOf = new Int32Array(frequencies.length).fill(-1);
  for (let column = 0; column < kept.length; column++) columnOf[kept[column]] = column;
  let stored = 0;
  for (let row = 1, at = 0; row < indptr.length; row++) {
    for (const end = indptr[row]; at < end; at++) {
      const column = columnOf[columns[at]];
      if (column < 0) continue;
      columns[stored] = column;
      counts[stored++] = counts[at];
    }
    indptr[row] = stored;
  }
  const result = { indptr, columns: columns.subarray(0, stored), counts: counts.subarray(0, stored) };
  sortRows(result, kept.length);
  return result;
}

/** Sorts each row by column, in place: the entries are dealt out by column, and then back by row. */
function sortRows({ indptr, columns, counts }: Counts, width: number): void {
  const ends = new Int32Array(width + 1);
  for (let at = 0; at < columns.length; at++) ends[columns[at] + 1]++;
  for (let column = 0; column < width; column++) ends[column + 1] += ends[column];
  const dealt = new Int32Array(2 * columns.length);
  const dealRow = (row: number): void => {
    for (let at = indptr[row], end = indptr[row + 1]; at < end; at++) {
      const place = 2 * ends[columns[at]]++;
      dealt[place] = row;
      dealt[place + 1] = counts[at];
    }
  };
  for (let row = 0; row + 1 < indptr.length; row++) dealRow(row);
  const next = indptr.slice();
  const returnColumn = (column: number): void => {
    for (let place = column > 0 ? ends[column - 1] : 0, end = ends[column]; place < end; place++) {
      const at = next[dealt[2 * place]]++;
      columns[at] = column;
      counts[at] = dealt[2 * place + 1];
    }
  };
  for (let column = 0; column < width; column++) returnColumn(column);
}
