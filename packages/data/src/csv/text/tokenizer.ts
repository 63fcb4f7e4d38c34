// Cuts delimited text into records. It finds where each cell lies, so that a number need never become a string.

import { type Block, countOf } from "./blocks.js";

/** A line's trimmed cells, or those of several lines where quotes hold line ends. */
export interface TextRecord {
  readonly cells: string[];
  readonly line: number;
}

/** The text from a record with bad quotes onwards. */
export interface Fault extends Block {
  /** Whether later text might yet close them. */
  readonly isOpen: boolean;
}

const TAB = 9;
const LF = 10;
const SPACE = 32;
const QUOTE = 34;

/** The trimmed text of a cell. Its `end` is negated if it has doubled quotes. */
export function cellIn(text: string, start: number, end: number): string {
  return (end < 0 ? text.slice(start, -end).replaceAll('""', '"') : text.slice(start, end)).trim();
}

/** Moves through a block's records. */
export class Tokenizer {
  readonly text: string;
  /** Of the current record: its first line, its number of cells, and where each starts and ends, without its quotes. */
  line = 0;
  count = 0;
  readonly bounds: number[] = [];
  fault: Fault | undefined;
  readonly #separator: string;
  readonly #quotes: boolean;
  #at = 0;
  #nextLine: number;

  /** A space as the separator stands for any run of spaces and tabs. */
  constructor({ text, line }: Block, separator: string, quotes: boolean = true) {
    this.text = text;
    this.#nextLine = line;
    this.#separator = separator;
    this.#quotes = quotes;
  }

  /** False at the end of the text, or at a `fault`. */
  next(): boolean {
    const { text, bounds } = this;
    if (this.#at >= text.length) return false;
    const mark = this.#separator.charCodeAt(0);
    const isSpaced = mark === SPACE;
    const otherMark = isSpaced ? TAB : mark;
    this.line = this.#nextLine++;
    let filled = 0;
    for (let at = this.#at; ; at++) {
      let code = text.charCodeAt(at);
      while ((code === SPACE || code === TAB) && (isSpaced || code !== mark)) code = text.charCodeAt(++at);
      let start = at;
      const closing = code === QUOTE && this.#quotes ? closingQuote(text, at) : undefined;
      if (closing === -1) return this.#stop(true);
      if (closing !== undefined) at = closing;
      code = text.charCodeAt(at);
      while (code !== mark && code !== LF && code !== otherMark) code = text.charCodeAt(++at);
      let end = at;
      if (closing !== undefined) {
        const inner = text.slice(start + 1, closing);
        const rest = at === closing + 1 ? "" : text.slice(closing + 1, at).trim();
        const lineEnds = countOf("\n", inner);
        // In `"Fine" she said` the quotes are text. In `"a";"b"` the separator is wrong, and across lines a quote was left open.
        if (rest !== "" && (lineEnds > 0 || (mark !== TAB && /^[,;|"]/.test(rest)))) return this.#stop(false);
        this.#nextLine += lineEnds;
        if (rest === "") {
          start++;
          end = inner.includes('"') ? -closing : closing;
        }
      }
      const isPadding = isSpaced && start === at;
      if (!isPadding) {
        bounds[filled++] = start;
        bounds[filled++] = end;
      }
      if (code !== LF) continue;
      this.count = filled / 2;
      this.#at = at + 1;
      return true;
    }
  }

  get spansLines(): boolean {
    return this.#nextLine > this.line + 1;
  }

  cell(k: number): string {
    return cellIn(this.text, this.bounds[2 * k], this.bounds[2 * k + 1]);
  }

  /** `undefined` for a blank one. */
  record(): TextRecord | undefined {
    const cells: string[] = [];
    for (let k = 0; k < this.count; k++) cells.push(this.cell(k));
    return cells.some(Boolean) ? { cells, line: this.line } : undefined;
  }

  #stop(isOpen: boolean): false {
    this.fault = { text: this.text.slice(this.#at), line: this.line, isOpen };
    this.#at = this.text.length;
    return false;
  }
}

function closingQuote(text: string, opening: number): number {
  let at = text.indexOf('"', opening + 1);
  while (at >= 0 && text.charCodeAt(at + 1) === QUOTE) at = text.indexOf('"', at + 2);
  return at;
}

/** The number of cells, not counting blank ones at the end. */
export function filledLength(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell !== "") + 1;
}
