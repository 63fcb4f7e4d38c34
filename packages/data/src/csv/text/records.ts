import Papa from "papaparse";
import { afterLines, type Block, countOf } from "./blocks.js";

/** A line's trimmed cells, or those of several lines where quotes hold line ends. */
export interface TextRecord {
  readonly cells: string[];
  readonly line: number;
}

export interface Split {
  /** The records before any fault, without the blank ones. */
  readonly records: TextRecord[];
  /** The text from the first record with bad quotes. `isOpen`: later text might yet close them. */
  readonly fault?: Block & { readonly isOpen: boolean };
}

export function splitRecords(block: Block, separator: string): Split {
  const hasQuotes = block.text.includes('"');
  const { data, errors } = Papa.parse<string[]>(closeGaps(block.text, separator), {
    delimiter: separator,
    newline: "\n",
  });
  const records: TextRecord[] = [];
  let line = block.line;
  for (const cells of errors.length > 0 ? data.slice(0, errors[0].row) : data) {
    const record = { cells, line: line++ };
    let isBlank = true;
    for (let k = 0; k < cells.length; k++) {
      if (hasQuotes) line += countOf("\n", cells[k]);
      cells[k] = cells[k].trim();
      isBlank &&= cells[k] === "";
    }
    if (!isBlank) records.push(record);
  }
  if (errors.length === 0) return { records };
  const text = afterLines(block.text, line - block.line);
  return { records, fault: { text, line, isOpen: errors[0].code === "MissingQuotes" } };
}

/** The parser sees a quote only as a cell's very first character, and takes each space of a run for a separator. */
function closeGaps(text: string, separator: string): string {
  const isSpaced = separator === " ";
  if (!isSpaced && !/[ \t]"/.test(text)) return text;
  const squeeze = (part: string): string => (isSpaced ? part.replace(/[ \t]+/g, " ").replace(/ ?\n ?/g, "\n") : part);
  const parts: string[] = [];
  let done = 0;
  for (let quote = text.indexOf('"'); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let start = quote;
    while (text[start - 1] !== separator && (text[start - 1] === " " || text[start - 1] === "\t")) start--;
    const opensCell = start === 0 || text[start - 1] === separator || text[start - 1] === "\n";
    if (!opensCell) continue;
    const end = closingQuote(text, quote);
    parts.push(squeeze(text.slice(done, start)), text.slice(quote, end + 1));
    [done, quote] = [end + 1, end];
  }
  const closed = parts.join("") + squeeze(text.slice(done));
  return isSpaced && closed.startsWith(" ") ? closed.slice(1) : closed;
}

function closingQuote(text: string, opening: number): number {
  let at = text.indexOf('"', opening + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at < 0 ? text.length : at;
}

/** The number of cells, not counting blank ones at the end. */
export function filledLength(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell !== "") + 1;
}
