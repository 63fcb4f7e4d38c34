// What one value of a plain object means. Training and prediction read it the same way.

import { SvmError } from "@svm/linalg";
import { describe, isRecord } from "@svm/linalg/internal";

export type TableRow = Readonly<Record<string, unknown>>;

const MISSING_WORDS = ["", "?", "NA", "na", "N/A", "n/a", "NaN", "nan", "null", "NULL"];
const ISO_DATE = /^(\d{4}-\d\d(?:-(\d\d))?)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;
const DAY_MS = 86_400_000;

/** A cell as a category. */
export function textOf(cell: unknown): string {
  return (cell instanceof Date ? (cell.toJSON() ?? "") : String(cell ?? "")).trim();
}

/** The user's additions to the words for a missing value, in any letter case, and exceptions to them. */
export interface Words {
  readonly missing: readonly string[];
  readonly notMissing: readonly string[];
}

export function isMissing(cell: unknown, { missing, notMissing }: Words): boolean {
  if (typeof cell === "number" && missing.length === 0) return Number.isNaN(cell);
  const text = textOf(cell);
  if (text !== "" && notMissing.includes(text)) return false;
  return MISSING_WORDS.includes(text) || missing.some((word) => word.toLowerCase() === text.toLowerCase());
}

/** A number, or a date's days since 1970, where a time with no zone is UTC. NaN if the cell is no such thing. */
export function measure(cell: unknown, type: "number" | "date"): number {
  if (type === "number")
    return typeof cell === "string" && /[box]/i.test(cell) ? NaN : isPlain(cell) ? Number(cell) : NaN;
  const [, day, dayOfMonth = "1", time = "00:00", zone = "Z"] = ISO_DATE.exec(textOf(cell)) ?? [];
  // Some engines take 30 February for a day in March.
  return new Date(day).getUTCDate() === Number(dayOfMonth) ? Date.parse(`${day}T${time}${zone}`) / DAY_MS : NaN;
}

export function isPlain(cell: unknown): boolean {
  return ["number", "string", "boolean", "bigint"].includes(typeof cell);
}

/** Names match whatever their letter case and stray spaces. */
export function folded(name: string): string {
  return name.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();
}

/** "Male" and "MALE" are one word. In a short code, such as the genotypes "Aa" and "AA", case is meaning. */
export function wordOf(text: string): string {
  return text.length > 2 || /^no$/i.test(text) ? folded(text) : text;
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

/** Each row's value under a name: `undefined` itself where the row lacks the key, and `null` for any other absence. */
export function cellsOf(rows: readonly TableRow[], name: string): unknown[] {
  const wanted = folded(name);
  let key: string | undefined = name;
  return rows.map((row) => {
    if (Object.hasOwn(row, name)) return row[name] ?? null;
    if (key === undefined || !Object.hasOwn(row, key)) key = Object.keys(row).find((own) => folded(own) === wanted);
    return key === undefined ? undefined : (row[key] ?? null);
  });
}

export function badCell(row: number, name: string, cell: unknown, expected: string, remedy: string): SvmError {
  const place = `X, row ${row}, column ${describe(name)}`;
  return new SvmError("INVALID_DATA", `${place}: expected ${expected}, got ${describe(cell)}. ${remedy}`);
}

export const EXPECTED = { number: "a finite number", date: "a date such as 2024-01-31" } as const;
