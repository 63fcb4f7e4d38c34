import type { Label } from "@svm/core";
import { formatCsv } from "@svm/data";
import { currentRun } from "../io.js";
import { print, printable } from "../terminal/print.js";

const PIECE_ROWS = 1000;

export function printCsv(rows: readonly (readonly Label[])[]): void {
  const { isTTY } = currentRun().io.stdout;
  const shown = (cell: Label): Label => (typeof cell === "string" ? printable(cell) : cell);
  // In pieces, since the whole may be longer than a string can be.
  for (let start = 0; start < rows.length; start += PIECE_ROWS) {
    const piece = rows.slice(start, start + PIECE_ROWS);
    print(formatCsv(isTTY ? piece.map((row) => row.map(shown)) : piece));
  }
}

/** Some columns of the output. */
export interface Columns {
  readonly names: readonly string[];
  at(row: number): ArrayLike<Label>;
}
