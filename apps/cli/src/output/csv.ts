import type { Label } from "@svm/core";
import { stringify } from "csv-stringify/sync";

/** A spreadsheet would run a label such as "=1+1", so it gets a leading apostrophe. Numbers stay as they are. */
function asText(cell: Label): string {
  return typeof cell === "string" && /^[=+\-@\t\r]/.test(cell) && Number.isNaN(Number(cell))
    ? `'${cell}`
    : String(cell);
}

export function printCsv(header: readonly string[], rows: readonly (readonly Label[])[]): void {
  process.stdout.write(
    stringify(
      [header, ...rows].map((row) => row.map(asText)),
      { quoted_empty: true },
    ),
  );
}
