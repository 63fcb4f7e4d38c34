// Plain objects as columns.

import { describe, isRecord, type Remedy, SvmError } from "@svm/linalg";
import { looseNameKey, nameMatcher } from "../cells/names.js";

export type TableRow = Readonly<Record<string, unknown>>;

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

/** In order of first appearance. Spellings of one name are one column, unless a row has both. */
export function columnNames(rows: readonly TableRow[]): string[] {
  const firstSpellings = new Map<string, string>();
  const firstOf = new Map<string, string>();
  const names = new Set<string>();
  for (const row of rows) {
    for (const name of Object.keys(row)) {
      if (names.has(name)) continue;
      const first = firstOf.get(name) ?? firstSpellings.get(looseNameKey(name)) ?? name;
      if (first === name) firstSpellings.set(looseNameKey(name), name);
      firstOf.set(name, first);
      if (Object.hasOwn(row, first)) names.add(name);
    }
  }
  return [...names];
}

const MOST_LISTED = 40;

export function listColumns(names: readonly string[]): string {
  return `The columns are ${names.slice(0, MOST_LISTED).map(describe).join(", ")}${names.length > MOST_LISTED ? ", …" : ""}.`;
}

/** Returns a function that gives the column which a name in the options stands for. */
export function columnFinder(names: readonly string[]): (wanted: string) => string {
  const match = nameMatcher(names);
  return (wanted) => {
    const [found] = match([wanted]).keys();
    if (found !== undefined) return found;
    throw new SvmError("INVALID_OPTION", `There is no column ${describe(wanted)}. ${listColumns(names)}`);
  };
}

/** `problem` is such as "expected a number, got true". */
export function badCell(row: number, name: string, problem: string, ...remedies: Remedy[]): SvmError {
  const message = `X, row ${row}, column ${describe(name)}: ${problem}.`;
  return new SvmError("INVALID_DATA", message, { row, column: name, problem, remedies });
}
