// What one value of a plain object means. Training and prediction read it the same way.

import { describe, isList, isRecord, nameMatcher, type Remedy, SvmError } from "@svm/linalg";
import { type MissingWords, nameKey } from "@svm/linalg/internal";

export type TableRow = Readonly<Record<string, unknown>>;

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

/** A cell as a document. */
export function documentOf(cell: unknown, words: MissingWords, row: number, name: string): string {
  if (isWordList(cell)) return cell.join(" ");
  if (isMissing(cell, words)) return "";
  if (isPlain(cell) || cell instanceof Date) return textOf(cell);
  throw badCell(row, name, cell, "text");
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

export function toTableRows(X: unknown): readonly TableRow[] {
  const bad = Array.isArray(X) ? X.findIndex((row) => !isRecord(row)) : 0;
  if (bad < 0) return X as TableRow[];
  const found = Array.isArray(X) ? `row ${bad} is ${describe(X[bad])}` : `got ${describe(X)}`;
  throw new SvmError(
    "INVALID_DATA",
    `X must be an array of objects, such as [{ size: 2, colour: "red" }], but ${found}.`,
  );
}

/**
 * Matches each row's keys to `names`. The result gives a column's cells: `undefined` itself where a row lacks the key,
 * and `null` for any other absence.
 */
export function cellsByName(rows: readonly TableRow[], names: readonly string[]): (name: string) => unknown[] {
  const match = nameMatcher(names);
  const known = new Map<string, Map<string, string>>();
  const keysIn = (row: TableRow): Map<string, string> => {
    const keys = Object.keys(row);
    const signature = JSON.stringify(keys);
    const found = known.get(signature) ?? match(keys);
    known.set(signature, found);
    return found;
  };
  const matches = new Array<Map<string, string> | undefined>(rows.length);
  return (name) =>
    rows.map((row, k) => {
      if (Object.hasOwn(row, name)) return row[name] ?? null;
      matches[k] ??= keysIn(row);
      const key = matches[k].get(name);
      return key === undefined ? undefined : (row[key] ?? null);
    });
}

export function badCell(row: number, name: string, cell: unknown, expected: string, ...remedies: Remedy[]): SvmError {
  const place = `X, row ${row}, column ${describe(name)}`;
  return new SvmError("INVALID_DATA", `${place}: expected ${expected}, got ${describe(cell)}.`, {
    row,
    column: name,
    remedies,
  });
}
