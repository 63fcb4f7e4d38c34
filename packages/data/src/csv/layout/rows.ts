import { counted, describe, type Remedy, remedy, type SvmError } from "@svm/linalg";
import type { FileWarning } from "@svm/table/internal";
import { lineError, lineWarning } from "../../at-line.js";
import { MAX_ROW_LENGTH } from "../../limits.js";
import { afterLines, type Block, countOf } from "../text/blocks.js";
import { Grid } from "../text/grid.js";
import { type Fault, filledLength, type TextRecord, Tokenizer } from "../text/tokenizer.js";
import type { Layout } from "./layout.js";
import { isComment, isValue } from "./sample.js";

const NO_QUOTES: Remedy = { advice: "If the file does not quote its cells, say so", option: "quotes", value: false };

const LONGEST_FOOTER = 20;
const TOTAL = /^(grand |sub)?(totals?|sum|totale|totaal|summe|gesamt|suma|somme)( ?:| \(.*\))?$/i;
const STATISTIC = /^(average|mean|median|count|min|max):?$/i;
const NOTE = /^(sources?|notes?|generated|exported|copyright)\b|^[*©]/i;

/** Picks the table's rows out of blocks of text, and refuses those of the wrong shape. */
export class RowReader {
  readonly #layout: Layout;
  readonly #warnings: FileWarning[];
  /** Text whose quotes the next block may close. */
  #open: Fault | undefined;
  /** Records that are a footer if no row follows them. */
  #held: TextRecord[] = [];
  /** A word such as "Total" that rows have used is a category. */
  readonly #categories = new Set<string>();
  readonly #warned = new Set<string>();
  #lastLine = 0;

  constructor(layout: Layout, warnings: FileWarning[]) {
    this.#layout = layout;
    this.#warnings = warnings;
  }

  /** The rows that these blocks complete. */
  read(blocks: readonly Block[]): Grid {
    const { names, width, separator, quotes, line } = this.#layout;
    // A row takes a line, and a character for each cell.
    const most = (text: string): number => Math.min(countOf("\n", text), Math.ceil(text.length / width));
    const waiting = this.#held.length + (this.#open ? 1 : 0);
    const grid = new Grid(
      names.length,
      blocks.reduce((total, { text }) => total + most(text) + 1, waiting),
    );
    for (const block of blocks) {
      const above = Math.max(0, line - block.line);
      const text = (this.#open?.text ?? "") + afterLines(block.text, above);
      const tokens = new Tokenizer({ text, line: this.#open?.line ?? block.line + above }, separator, quotes);
      while (tokens.next()) {
        if (this.#isOrdinary(tokens)) {
          grid.add(text, tokens.bounds, tokens.count, tokens.line);
          this.#lastLine = tokens.line;
        } else this.#examine(tokens.record(), grid);
      }
      const { fault } = tokens;
      if (fault && (!fault.isOpen || fault.text.length > MAX_ROW_LENGTH)) throw badQuotes(fault);
      this.#open = fault;
    }
    return grid;
  }

  /** Whether `#examine` would take the record as it is. Most are so, and their cells need not be cut out. */
  #isOrdinary(tokens: Tokenizer): boolean {
    const { names, width, header } = this.#layout;
    const isUnderWay = this.#lastLine > 0 && this.#held.length === 0;
    if (!isUnderWay || tokens.count < width || tokens.count > names.length || tokens.spansLines) return false;
    // A header, a total and a note are known by their first cell, or by having no other.
    const label = tokens.cell(0);
    if (label === "" || label === header?.[0] || label === "```" || TOTAL.test(label)) return false;
    let last = tokens.count - 1;
    while (last > 0 && tokens.cell(last) === "") last--;
    return last > 0 || width < 3;
  }

  #examine(record: TextRecord | undefined, grid: Grid): void {
    if (!record || this.#isAside(record)) return;
    this.#checkQuotes(record);
    if (this.#held.length < LONGEST_FOOTER && this.#couldBeFooter(record)) this.#held.push(record);
    else {
      this.#release(grid);
      grid.addRecord(this.#checked(record));
    }
    this.#lastLine = record.line;
  }

  end(): void {
    if (this.#open) throw badQuotes(this.#open);
    const [first, ...rest] = this.#held;
    if (!first) return;
    const more = rest.length > 0 ? `, with the ${counted(rest.length, "line")} after it` : "";
    this.#warn("SKIPPED_FOOTER", first, `was left out as a total or a note below the table${more}.`);
  }

  #release(grid: Grid): void {
    for (const record of this.#held.splice(0)) {
      grid.addRecord(this.#checked(record));
      const label = record.cells.find(Boolean) ?? "";
      if (TOTAL.test(label)) this.#categories.add(label);
    }
  }

  /** The header, its units and repeats, and comments. */
  #isAside(record: TextRecord): boolean {
    const { header, line, unitsLine, width } = this.#layout;
    const { cells } = record;
    if (header && record.line === line) return true;
    if (record.line === unitsLine) {
      this.#warn(
        "SKIPPED_UNITS",
        record,
        "was left out as a line of units or dashes, since it has none of the rows' numbers.",
      );
      return true;
    }
    if (header?.every((name, k) => name === (cells[k] ?? "")) && filledLength(cells) <= header.length) {
      this.#warn("REPEATED_HEADER", record, "repeats the header, and was left out, as any further repeats are.");
      return true;
    }
    if (cells.length === 1 && cells[0] === "```") return true;
    return cells.length < width && isComment(record) && (cells.length === 1 || cells[0].startsWith("# "));
  }

  #couldBeFooter({ cells, line }: TextRecord): boolean {
    const { width } = this.#layout;
    const label = cells[0] || (cells.find(Boolean) ?? "");
    if (this.#lastLine === 0) {
      this.#categories.add(label);
      return false;
    }
    if (label.length < 40 && (TOTAL.test(label) || (this.#held.length > 0 && STATISTIC.test(label)))) {
      const others = cells.filter((cell) => cell !== "" && cell !== label);
      if (others.length > 0 && others.every(isValue)) return !this.#categories.has(label);
    }
    const isShort = cells.length < width;
    if ((!isShort && (width < 3 || cells[width - 1] !== "")) || isValue(label)) return false;
    const isMarked = this.#held.length > 0 || line > this.#lastLine + 1 || NOTE.test(label);
    return filledLength(cells) === 1 ? isShort || isMarked : 2 * cells.length <= width && isMarked;
  }

  #checked(record: TextRecord): TextRecord {
    const { width, names, separator, header } = this.#layout;
    const { cells, line } = record;
    if (cells.length >= width && (cells.length <= names.length || filledLength(cells) <= names.length)) return record;
    const advice =
      cells.length < width
        ? "Give every row all its cells, empty or not"
        : `Put quotes around any cell that holds ${describe(separator)}, such as a number with a comma`;
    throw lineError(
      line,
      `${describe(cells.slice(0, 40).join(separator))} has ${counted(cells.length, "cell")}, but ` +
        `${header ? `the header on line ${this.#layout.line} has` : "other rows have"} ${width}. ${advice}.`,
      remedy("If the separator was misread, name it", "separator"),
      remedy("If the table starts further down, give the number of lines above it", "skipLines"),
    );
  }

  /** Two stray quotes in one column make a valid cell of all the rows between them. */
  #checkQuotes(record: TextRecord): void {
    const { width, separator } = this.#layout;
    if (width < 2 || !record.cells.some((cell, column) => holdsRows(cell, column, width, separator))) return;
    this.#warn(
      "QUOTED_ROWS",
      record,
      "has a quoted cell that seems to hold whole rows. Look for a stray quote.",
      NO_QUOTES,
    );
  }

  #warn(code: string, { cells, line }: TextRecord, cause: string, ...remedies: Remedy[]): void {
    if (this.#warned.has(code)) return;
    this.#warned.add(code);
    this.#warnings.push(
      lineWarning(code, line, `${describe(cells.join(this.#layout.separator))} ${cause}`, ...remedies),
    );
  }
}

function badQuotes({ text, line, isOpen }: Fault): SvmError {
  const cause = isOpen ? "is never closed" : "is not closed, or has more text after its closing quote";
  return lineError(
    line,
    `a quoted cell in ${describe(text.split("\n", 1)[0])} ${cause}. Close it, and double any quote inside it ("").`,
    NO_QUOTES,
  );
}

const MOST_PROSE_LINES = 3;

/** Whether a cell reads as the end of one row, any whole rows, and the start of another up to the same column. */
function holdsRows(cell: string, column: number, width: number, separator: string): boolean {
  if (!cell.includes("\n")) return false;
  const lines = cell.split(/[\r\n]+/);
  const last = lines.length - 1;
  const expected = (k: number): number => (k === 0 ? width - 1 - column : k === last ? column : width - 1);
  // Prose has a space after each comma and between its words, and a line or two can have the right commas by chance.
  const marks = countOf(separator, cell);
  const isProse =
    lines.length <= MOST_PROSE_LINES && countOf(`${separator} `, cell) === marks && countOf(" ", cell) > 2 * marks;
  return !isProse && lines.every((line, k) => countOf(separator, line) === expected(k));
}
