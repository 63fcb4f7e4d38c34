// Whom a feature's contribution is credited to: one of the user's columns, or the words that give a term.

import type { Rows } from "@svm/features";
import { TableEncoding, TextEncoding } from "@svm/features";
import { toDocuments, widthOf, wordsByTerm } from "@svm/features/internal";
import { encodedFeature } from "../state/feature-names.js";
import type { DecisionState } from "../state/state.js";

export type Grouping = "column" | "word" | "feature";

/** For one row and one encoded feature: names, or the place of a column of numbers. Several share alike. */
export type Owners = (feature: number) => readonly (string | number)[];

export function ownersIn(state: DecisionState, X: Rows, by: Grouping): (row: number) => Owners {
  const [first] = state.steps;
  const own: Owners = (feature) => [encodedFeature(state, feature).name];
  if (by === "feature") return () => own;
  if (first instanceof TextEncoding) {
    const documents = toDocuments(X);
    return (row) => {
      const words = wordsByTerm(first, documents[row]);
      return (feature) => words.get(feature) ?? own(feature);
    };
  }
  if (!(first instanceof TableEncoding)) return () => (feature) => [feature];
  const names = first.table.flatMap((column) =>
    column.type === "ignore" ? [] : new Array<string>(widthOf(column)).fill(column.name),
  );
  if (by === "column") return () => (feature) => [names[feature]];
  const read = first.readerOf(X);
  const texts = first.table
    .filter(({ type }) => type === "text")
    .map((column) => ({
      name: column.name,
      encoding: first.texts.get(column.name) as TextEncoding,
      start: names.indexOf(column.name),
      cells: read(column) as (string | null)[],
    }));
  return (row) => {
    const words = new Map<number, string[]>();
    for (const { name, encoding, start, cells } of texts)
      for (const [term, found] of wordsByTerm(encoding, cells[row] ?? ""))
        words.set(
          start + term,
          found.map((word) => `${name}: ${word}`),
        );
    return (feature) => words.get(feature) ?? (first.texts.has(names[feature]) ? own(feature) : [names[feature]]);
  };
}
