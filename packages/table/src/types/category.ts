// Words, booleans and codes: whatever no other type takes.

import { nameKey } from "../cells/names.js";
import { readMeasure } from "../cells/numbers.js";
import { isPlain, textOf } from "../cells/values.js";
import type { Claim, ColumnType, Evidence } from "./column-type.js";

export const CATEGORY: ColumnType<"category"> = {
  gives: "category",
  formatRules: {},
  read: textOf,
  expected: () => "a category",
};

export function claimCategory({ values }: Evidence<object>): Claim<object> | undefined {
  return values().every((cell) => isPlain(cell) || cell instanceof Date) ? { format: {} } : undefined;
}

const BOOLEAN_WORDS: ReadonlyMap<string, number> = new Map(Object.entries({ true: 1, yes: 1, false: 0, no: 0 }));

/**
 * Returns a function that gives a text's place among the categories. That is an exact match, or else one that differs only in
 * letter case or in how a number or a boolean is written: "007" and 7, "yes" and true.
 */
export function categoryFinder(categories: readonly string[]): (text: string) => number | undefined {
  const loosely = (text: string): string | number =>
    Math.abs(Number(text || NaN)) < 2 ** 53 ? Number(text) : (BOOLEAN_WORDS.get(nameKey(text)) ?? nameKey(text));
  const exact = new Map(categories.map((category, place) => [category, place]));
  const loose = new Map([...exact].reverse().map(([category, place]) => [loosely(category), place]));
  // Unless it is told that the column is text, `parseCsv` gives 36 for the category "36 months".
  const measures = categories.map((category) => readMeasure(category));
  if (new Set(measures.filter((_, place) => categories[place] !== "").map((each) => each?.unit)).size === 1)
    for (const [place, each] of measures.entries()) if (each) loose.set(each["."], place);
  return (text) => exact.get(text) ?? loose.get(loosely(text));
}
