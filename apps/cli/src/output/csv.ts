import type { Label } from "@svm/core";
import { stringify } from "csv-stringify/sync";
import { printable } from "./terminal.js";

/** A spreadsheet would run a label such as "=1+1", so it gets a leading apostrophe. Numbers stay as they are. */
function asText(cell: Label): string {
  const isFormula = typeof cell === "string" && /^(\s*[=+\-@＝＋－＠]|[\t\r])/.test(cell) && Number.isNaN(Number(cell));
  const text = isFormula ? `'${cell}` : String(cell);
  return process.stdout.isTTY ? printable(text) : text;
}

export function printCsv(header: readonly string[], rows: readonly (readonly Label[])[]): void {
  process.stdout.write(
    stringify(
      [header, ...rows].map((row) => row.map(asText)),
      // Some spreadsheets split cells at a semicolon or a tab, after which a formula could start.
      { quoted_empty: true, quoted_match: /[;\t]/ },
    ),
  );
}
