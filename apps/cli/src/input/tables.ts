// What the commands add to reading a table: flags in, and warnings out.

import type { FileOptions, FileTable } from "@svm/data/internal";
import { printWarnings } from "../terminal/print.js";
import { type DataFlags, splitList } from "./data-flags.js";
import type { Source } from "./source.js";

export function fileOptions(flags: DataFlags): FileOptions {
  const { separator, decimal, header, skipLines, dateOrder, encoding } = flags;
  // Commander gives a `--no-` flag's option the default true.
  const quotes = flags.quotes === false ? false : undefined;
  const missing = splitList(flags.missing);
  const notMissing = splitList(flags.notMissing);
  return { separator, quotes, decimal, header, skipLines, dateOrder, encoding, missing, notMissing };
}

/** Skips the warnings about columns that are not used. */
export function printFileWarnings(
  { path }: Source,
  { warnings }: Pick<FileTable, "warnings">,
  isUsed: (column: string) => boolean = () => true,
): void {
  const relevant = warnings.filter(({ column }) => column === undefined || isUsed(column));
  printWarnings(
    relevant.map((warning) => ({
      ...warning,
      finding: `${path === "-" ? "standard input" : path}: ${warning.finding ?? warning.message}`,
    })),
  );
}

/** "line 7", or "row 5" in a file that is not text. */
export function placeOf(lines: readonly number[] | undefined, row: number): string {
  return lines ? `line ${lines[row]}` : `row ${row}`;
}
