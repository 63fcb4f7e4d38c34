import type { Label } from "@svm/core";
import { stringify } from "csv-stringify/sync";
import { print, printable } from "../terminal/print.js";

const PIECE_ROWS = 1000;

/** A spreadsheet would run a label such as "=1+1", so it gets a leading apostrophe. Numbers stay as they are. */
function asText(cell: Label): string {
  const isFormula = typeof cell === "string" && /^(\s*[=+\-@＝＋－＠]|[\t\r])/.test(cell) && Number.isNaN(Number(cell));
  const text = isFormula ? `'${cell}` : String(cell);
  return process.stdout.isTTY ? printable(text) : text;
}

export function printCsv(header: readonly string[], rows: readonly (readonly Label[])[]): void {
  const all = [header, ...rows];
  // Some spreadsheets split cells at a semicolon or a tab, after which a formula could start.
  const quoting = { quoted_empty: true, quoted_match: /[;\t]/ };
  // In pieces, since the whole may be longer than a string can be.
  for (let start = 0; start < all.length; start += PIECE_ROWS) {
    const cells = all.slice(start, start + PIECE_ROWS).map((row) => row.map(asText));
    print(stringify(cells, quoting));
  }
}
