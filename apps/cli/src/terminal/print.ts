import { fstatSync, writeFileSync } from "node:fs";
import type { Warning } from "@svm/core";
import { currentRun, ioError } from "../io.js";
import { withFlags } from "./flag-names.js";

/** Control characters from a user's file could move the cursor or retitle the window, and bidirectional controls could reverse a line. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

const hex = (character: string, digits: number): string => character.charCodeAt(0).toString(16).padStart(digits, "0");

export function printable(text: string): string {
  return text.replace(UNSAFE, (character) =>
    character > "\xff" ? `\\u${hex(character, 4)}` : `\\x${hex(character, 2)}`,
  );
}

export function shortened(text: string, longest: number): string {
  const characters = [...text.slice(0, 2 * longest + 2)];
  return characters.length > longest ? `${characters.slice(0, longest - 1).join("")}…` : text;
}

/** Writes to standard output. Returns false if a pipe is full, and will emit "drain". */
export function print(text: string): boolean {
  const { stdout } = currentRun().io;
  if (stdout.fd === undefined || !fstatSync(stdout.fd).isFile()) return stdout.write(text);
  try {
    // To a file, `process.stdout` ignores a short write, as on a full disk.
    writeFileSync(stdout.fd, text);
    return true;
  } catch (error) {
    throw ioError("write to standard output", error);
  }
}

/** Errors, warnings and notes, on standard error. */
export function printMessage(text: string): void {
  currentRun().io.stderr.write(`${printable(text)}\n`);
}

export function printWarnings(warnings: readonly Warning[]): void {
  for (const warning of warnings) printMessage(`warning: ${withFlags(warning)} [${warning.code}]`);
}

export type Fact = readonly [name: string, value: string];

/** Results for people, on standard output. */
export function printFacts(facts: readonly Fact[]): void {
  const width = Math.max(...facts.map(([name]) => name.length));
  const lines = facts.map(
    ([name, value]) => `${(name[0].toUpperCase() + name.slice(1)).padEnd(width)}  ${printable(value)}\n`,
  );
  print(lines.join(""));
}

/** The first `leftColumns` are aligned left and the rest right. `paint` may wrap a padded cell in colour. */
export function printTable(
  title: string,
  rows: readonly (readonly string[])[],
  {
    leftColumns = 1,
    paint,
  }: { leftColumns?: number; paint?: (cell: string, row: number, column: number) => string } = {},
): void {
  const cells = rows.map((row) => row.map(printable));
  const widths = cells[0].map((_, column) => cells.reduce((widest, row) => Math.max(widest, row[column].length), 0));
  const lines = cells.map((row, r) => {
    const padded = row.map((cell, c) => ` ${c < leftColumns ? cell.padEnd(widths[c]) : cell.padStart(widths[c])} `);
    return `${padded
      .map((cell, c) => paint?.(cell, r, c) ?? cell)
      .join("")
      .trimEnd()}\n`;
  });
  print(`\n${printable(title)}\n${lines.join("")}`);
}

/** JSON has no infinity, so a hard margin's C is the string "Infinity", as in a saved model. Warnings name flags. */
export function printJson(value: object): void {
  const json = JSON.stringify(value, (_, entry) =>
    entry === Infinity ? "Infinity" : entry?.remedies ? { code: entry.code, message: withFlags(entry) } : entry,
  );
  print(`${json.replace(UNSAFE, (character) => `\\u${hex(character, 4)}`)}\n`);
}

/** A number to a few significant digits, without trailing zeros. */
export function rounded(value: number, digits: number = 4): string {
  return String(Number(value.toPrecision(digits)));
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(2)}%`;
}

/** A term of a weighted sum. */
export function weighted(term: string, weight: number = 1): string {
  return weight === 1 ? term : `${weight} × ${term}`;
}
