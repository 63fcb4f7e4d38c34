// What one value of a plain object means. Training and prediction read it the same way.

import { isList } from "@svm/linalg";
import type { MissingWords } from "./missing.js";
import { nameKey } from "./names.js";

/** A cell as a category. */
export function textOf(cell: unknown): string {
  return (cell instanceof Date ? (cell.toJSON() ?? "") : String(cell ?? "")).trim();
}

export function isMissing(cell: unknown, words: MissingWords): boolean {
  if (typeof cell === "object" && isList(cell)) return false;
  return typeof cell === "number" && !words.hasNumbers ? Number.isNaN(cell) : words.lists(textOf(cell));
}

export function isPlain(cell: unknown): boolean {
  return typeof cell === "number" || typeof cell === "string" || typeof cell === "boolean" || typeof cell === "bigint";
}

/** A list of tags or tokens. */
export function isWordList(cell: unknown): cell is string[] {
  return Array.isArray(cell) && cell.every((entry) => typeof entry === "string");
}

/** "Male" and "MALE" are one word. In a short code, such as the genotypes "Aa" and "AA", case is meaning. */
export function wordOf(text: string): string {
  return text.length > 2 || /^no$/i.test(text) ? nameKey(text) : text.normalize("NFKC");
}

/** The first two of these distinct texts that differ only in letter case, spacing or a final full stop. */
export function findTwoSpellings(texts: readonly string[]): [string, string] | undefined {
  const spellings = new Map<string, string>();
  for (const text of texts) {
    // "A" and "a" are often two classes, as in letter recognition. "OK" and "ok" seldom are.
    const bare = text.trim().replace(/(?<=.)\.$/, "");
    const word = bare.length > 1 ? nameKey(bare) : bare.normalize("NFKC");
    const other = spellings.get(word);
    if (other !== undefined) return [other, text];
    spellings.set(word, text);
  }
  return undefined;
}
