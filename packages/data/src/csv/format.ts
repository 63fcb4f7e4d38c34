import Papa from "papaparse";

type Cell = string | number | boolean;

const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;
const NUMBER = /^[+-](\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

function asText(cell: Cell): string {
  return typeof cell === "string" && FORMULA.test(cell) && !NUMBER.test(cell) ? `'${cell}` : String(cell);
}

/** Some spreadsheets split cells at a semicolon or a tab, after which a formula could start. A lone empty cell would be a blank line. */
function needsQuotes(text: string): boolean {
  return text === "" || /[;\t]/.test(text);
}

/** CSV with a line for each row. Text that a spreadsheet would run as a formula, such as "=1+1", gets a leading apostrophe. */
export function formatCsv(rows: readonly (readonly Cell[])[]): string {
  if (rows.length === 0) return "";
  const cells = rows.map((row) => row.map(asText));
  return `${Papa.unparse(cells, { quotes: needsQuotes, newline: "\n" })}\n`;
}
