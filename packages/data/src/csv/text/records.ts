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

export function splitRecords(block: Block, separator: string, quotes = true): Split {
  const hasQuotes = quotes && block.text.includes('"');
  const { data, errors } = Papa.parse<string[]>(tidyQuotes(block.text, separator, hasQuotes), {
    delimiter: separator,
    newline: "\n",
    fastMode: !hasQuotes,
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

/**
 * The parser sees a quote only as a cell's very first character, refuses a cell that goes on after its closing quote,
 * and takes each space of a run for a separator.
 */
function tidyQuotes(text: string, separator: string, hasQuotes: boolean): string {
  const isSpaced = separator === " ";
  const squeeze = (part: string): string => (isSpaced ? part.replace(/[ \t]+/g, " ").replace(/ ?\n ?/g, "\n") : part);
  const parts: string[] = [];
  let done = 0;
  for (let quote = hasQuotes ? text.indexOf('"') : -1; quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let start = quote;
    while (text[start - 1] !== separator && (text[start - 1] === " " || text[start - 1] === "\t")) start--;
    const opensCell = start === 0 || text[start - 1] === separator || text[start - 1] === "\n";
    if (!opensCell) continue;
    const closing = closingQuote(text, quote);
    const end = endOfCell(text, quote, closing, separator);
    if (isSpaced || start < quote || end > closing) {
      const cell = text.slice(quote, end + 1);
      parts.push(squeeze(text.slice(done, start)), end > closing ? `"${cell.replaceAll('"', '""')}"` : cell);
      done = end + 1;
    }
    quote = end;
  }
  const closed = parts.join("") + squeeze(text.slice(done));
  return isSpaced && closed.startsWith(" ") ? closed.slice(1) : closed;
}

function closingQuote(text: string, opening: number): number {
  let at = text.indexOf('"', opening + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at < 0 ? text.length : at;
}

/** The last character of a cell that starts with a quote. In `"Fine" she said`, the quotes are part of the text. */
function endOfCell(text: string, opening: number, closing: number, separator: string): number {
  const ends = separator === " " ? " \t\n" : `${separator}\n`;
  let end = closing;
  while (end + 1 < text.length && !ends.includes(text[end + 1])) end++;
  if (end === closing) return closing;
  const rest = text.slice(closing + 1, end + 1).trim();
  // In `"a";"b"` the fault is the separator, and across lines it is a quote that was left open.
  const isFault = (separator !== "\t" && /^[,;|]|^"/.test(rest)) || text.slice(opening, closing).includes("\n");
  return rest === "" || isFault ? closing : end;
}

/** The number of cells, not counting blank ones at the end. */
export function filledLength(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell !== "") + 1;
}
