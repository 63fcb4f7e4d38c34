import { looseNameKey, type MissingWords, readDate, readNumber } from "@svm/table/internal";
import { afterLines, type Block } from "../text/blocks.js";
import { filledLength, type TextRecord, Tokenizer } from "../text/tokenizer.js";

const SAMPLE_LINES = 200;
const MAX_FAULTS = 10;
/** Enough columns to recognise a header. */
const COLUMNS_EXAMINED = 300;

/** A month or a quarter is as often a title or the name of a column. */
export function isValue(cell: string): boolean {
  return readNumber(cell) !== undefined || readDate(cell)?.isPeriod === false;
}

/** A comment or a code fence, but no spreadsheet error such as #N/A or #DIV/0!. */
export function isComment({ cells }: TextRecord): boolean {
  return /^(#(?![\w/]+[!?]$|N\/A$)|\/\/|```)/.test(cells[0]);
}

/** The start of the text, up to a fixed number of lines. Blank lines and comments count for little. */
export function firstLines({ text, line }: Block): Block {
  let end = 0;
  for (let count = 0; count < SAMPLE_LINES && end < text.length; end = text.indexOf("\n", end) + 1) {
    count += text[end] === "\n" || text[end] === "#" ? 0.01 : 1;
  }
  return { text: text.slice(0, end), line };
}

/** The first lines as one separator cuts them. */
export class Sample {
  readonly separator: string;
  readonly records: TextRecord[];
  /** The most common number of cells, and the records that have it. */
  readonly length: number;
  readonly typical: TextRecord[];
  /** `length` without the columns that trailing separators make. */
  readonly width: number;
  /** The columns of numbers or dates. */
  readonly valueColumns: number[];
  readonly #missing: MissingWords;

  constructor(head: Block, separator: string, missing: MissingWords, quotes: boolean | undefined) {
    this.separator = separator;
    this.#missing = missing;
    this.records = tolerantRecords(head, separator, quotes);
    const uncommented = this.records.filter((record) => !isComment(record));
    // Where nearly every line starts with #, as colours do, those lines are the rows.
    const content = uncommented.length > 1 || this.records.length < 3 * uncommented.length ? uncommented : this.records;
    const length = commonLength(content);
    this.length = length;
    this.typical = content.filter(({ cells }) => cells.length === length);
    this.width = Math.max(1, ...this.typical.map(({ cells }) => filledLength(cells)));
    // The second half of the sample has no titles or headers.
    const body = this.typical.slice(this.typical.length >> 1).slice(0, 30);
    this.valueColumns = Array.from({ length: Math.min(this.width, COLUMNS_EXAMINED) }, (_, k) => k).filter((k) => {
      const { values, words } = this.#count(body.map(({ cells }) => cells[k]));
      return values > 0 && values >= words;
    });
  }

  /** What a record has in the columns of numbers or dates. A header that is one cell short is aligned to the right. */
  inValueColumns({ cells }: TextRecord): { values: number; words: number } {
    const shift = cells.length === this.width - 1 ? 1 : 0;
    return this.#count(this.valueColumns.map((k) => cells[k - shift] ?? ""));
  }

  /** Whether the record has words where the rows have numbers or dates. */
  isLabels(record: TextRecord): boolean {
    if (record.cells.length < this.width - 1) return false;
    const { values, words } = this.inValueColumns(record);
    return words > 0 && words >= values;
  }

  /** How many expected names the record has. A word that other rows have in the same column is a value there. */
  countNames({ cells }: TextRecord, names: ReadonlySet<string>): number {
    if (names.size === 0) return 0;
    let others: TextRecord[] | undefined;
    const isName = (cell: string, k: number): boolean => {
      if (!names.has(looseNameKey(cell))) return false;
      others ??= this.typical.filter((other) => other.cells.some((value, j) => value !== cells[j]));
      return others.filter((other) => other.cells[k] === cell).length < 2;
    };
    return new Set(cells.filter(isName).map(looseNameKey)).size;
  }

  #count(cells: readonly string[]): { values: number; words: number } {
    const filled = cells.filter((cell) => !this.#missing.hasAmongValues(cell));
    // A list of numbered labels, such as 1,4,27, names no column.
    const values = filled.filter((cell) => isValue(cell) || /^\d+(,\d+){2,}$/.test(cell)).length;
    return { values, words: filled.length - values };
  }
}

/** A line with bad quotes may be a title, or the fault of a wrong separator, so it counts as one cell. */
function tolerantRecords(head: Block, separator: string, quotes: boolean | undefined): TextRecord[] {
  const found: TextRecord[] = [];
  let rest = head;
  for (let faults = 0; faults < MAX_FAULTS; faults++) {
    const tokens = new Tokenizer(rest, separator, quotes);
    while (tokens.next()) {
      const record = tokens.record();
      if (record) found.push(record);
    }
    const { fault } = tokens;
    if (!fault) break;
    found.push({ cells: [fault.text.split("\n", 1)[0]], line: fault.line });
    rest = { text: afterLines(fault.text, 1), line: fault.line + 1 };
  }
  return found;
}

/** Lines of one cell above the table, however many, don't decide its width. */
function commonLength(records: readonly TextRecord[]): number {
  const lengths = records.map(({ cells }) => cells.length);
  const first = lengths.findIndex((length) => length > 1);
  const counts = new Map<number, number>();
  const isTable = lengths.filter((length) => length > 1).length > 1;
  for (const length of isTable ? lengths.slice(first) : lengths) counts.set(length, (counts.get(length) ?? 0) + 1);
  return [...counts].sort(([a, countA], [b, countB]) => countB - countA || b - a)[0]?.[0] ?? 1;
}
