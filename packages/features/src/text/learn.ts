// Chooses the terms that become columns.

import { range, remedy, SvmError } from "@svm/linalg";
import { compareCodePoints } from "@svm/linalg/internal";
import { type Analysis, type Counts, countTerms } from "./counts.js";
import type { Vocabulary } from "./encoding.js";
import { hashedColumn } from "./hash.js";

/** Of one analysis, before any is dropped. They take about 100 bytes each. */
const MAX_TERMS = 5_000_000;

/** Every term of some documents, numbered in order of first appearance, or by its hash. */
export interface Survey {
  readonly analysis: Analysis;
  readonly terms: readonly string[] | null;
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
): Survey {
  const numbers = new Map<string, number>();
  const numberOf = (term: string): number => {
    const known = numbers.get(term);
    if (known !== undefined) return known;
    if (numbers.size === MAX_TERMS) throw tooManyTerms();
    return numbers.set(term, numbers.size).size - 1;
  };
  const counts = countTerms(documents, analysis, hashing ? (term) => hashedColumn(term, hashing) : numberOf);
  const frequencies = new Int32Array(hashing ?? numbers.size);
  const totals = new Float64Array(frequencies.length);
  const { indptr, columns, counts: occurrences } = counts;
  for (let row = 0; row < documents.length; row++) {
    if (weights[row] === 0) continue;
    for (let at = indptr[row]; at < indptr[row + 1]; at++) {
      frequencies[columns[at]]++;
      totals[columns[at]] += occurrences[at];
    }
  }
  return { analysis, terms: hashing ? null : [...numbers.keys()], counts, frequencies, totals };
}

function tooManyTerms(): SvmError {
  return new SvmError("TOO_LARGE", `The text has over ${MAX_TERMS} different terms, which is the limit.`, [
    remedy("Hash them", "hashing", 2 ** 18),
    remedy("Use words alone", "analyzer", "words"),
  ]);
}

/** For each survey, the numbers of the terms to keep, in the terms' order by code point. */
export function chooseTerms(surveys: readonly Survey[], minCount: number, maxFeatures: number): Int32Array[] {
  const frequent = surveys.map(({ terms, frequencies }) => {
    const all = range(frequencies.length);
    if (!terms) return all;
    const kept = Array.from(all.filter((k) => frequencies[k] >= minCount));
    // JavaScript's own order is quicker, and differs only at code points above D7FF.
    const isPlain = !terms.some((term) => /[\ud800-\uffff]/.test(term));
    const compare = isPlain ? (a: string, b: string): number => (a < b ? -1 : 1) : compareCodePoints;
    return new Int32Array(kept.sort((a, b) => compare(terms[a], terms[b])));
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
  return {
    ...analysis,
    width: kept.length,
    terms: terms && Array.from(kept, (k) => terms[k]),
    frequencies: idf ? Array.from(kept, (k) => frequencies[k]) : null,
  };
}

/** The survey's counts of the kept terms, in their columns. It reuses the survey's arrays. */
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
  return { indptr, columns: columns.subarray(0, stored), counts: counts.subarray(0, stored) };
}
