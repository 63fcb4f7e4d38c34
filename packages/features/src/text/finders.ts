// From terms to their columns.

import type { Analysis, ColumnFinder } from "./counts.js";
import { hashedColumn } from "./hash.js";
import { forEachCharNgram } from "./terms.js";

/** By a term's place in `terms`, or by its hash if there are none. */
export function columnFinder({ unit, ngrams }: Analysis, terms: readonly string[] | null, width: number): ColumnFinder {
  const columns = terms && new Map(terms.map((term, column) => [term, column]));
  const columnOf = (term: string): number => (columns ? (columns.get(term) ?? -1) : hashedColumn(term, width));
  if (unit === "words") return { unit, columnOf };
  return { unit, listColumns: (word, out) => forEachCharNgram(word, ngrams, (term) => out.push(columnOf(term))) };
}
