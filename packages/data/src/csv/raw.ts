// A CSV file's columns as it has them. Every cell is text: what it means is for `@svm/table` to say.

import { describe, remedy, SvmError } from "@svm/linalg";
import { type Cells, type FileWarning, MissingWords, type TextColumns } from "@svm/table/internal";
import { lineError } from "../at-line.js";
import { doubtEncoding, type Encoding, UTF8 } from "../encoding.js";
import { checkMemory } from "../limits.js";
import { decoderFor, piecesOf, type TextOrBytes, toBytes } from "../text.js";
import type { CsvLayout } from "./data.js";
import { findLayout, type Layout } from "./layout/layout.js";
import { areQuotesText } from "./layout/quotes.js";
import { RowReader } from "./layout/rows.js";
import type { CsvOptions } from "./options.js";
import { type Block, BlockCutter } from "./text/blocks.js";
import { fastTextAsTabs, isFastText } from "./text/fasttext.js";

/** The blocks that decide the layout, and in a stream the columns' types too. */
export const START_BLOCKS = 4;

export interface RawCsv extends TextColumns {
  readonly columns: string[];
  readonly lines: number[];
  readonly dialect: CsvLayout;
  readonly warnings: FileWarning[];
}

export function readRawCsv(input: TextOrBytes, options: CsvOptions): RawCsv {
  const source = typeof input === "string" ? input : toBytes(input);
  checkMemory(source.length, 0, 0);
  const cutter = new BlockCutter(options.skipLines);
  const { blocks, encoding } = cut(source, cutter, options);
  const read = (lines: readonly Block[], layout: CsvOptions): RawCsv => {
    const reader = new RawReader(lines, encoding, { ...options, ...layout });
    // Lines outnumber rows where cells hold line ends, but a row has a character for each column.
    const { names, width } = reader.layout;
    checkMemory(source.length, Math.min(cutter.line, source.length / width), names.length);
    return reader.read(lines, true);
  };
  if (options.separator !== undefined || !isFastText(blocks[0]?.text ?? "")) return read(blocks, {});
  const raw = read(fastTextAsTabs(blocks), { separator: "\t", quotes: false, header: false });
  return { ...raw, columns: ["label", "text"], dialect: { ...raw.dialect, header: true } };
}

function cut(
  source: string | Uint8Array,
  cutter: BlockCutter,
  options: CsvOptions,
): { blocks: Block[]; encoding: Encoding } {
  if (typeof source === "string") return { blocks: [...cutter.push(source), ...cutter.end()], encoding: UTF8 };
  const decoder = decoderFor(source, true, options.encoding);
  const blocks: Block[] = [];
  // Out of streaming mode, Node decodes UTF-8 several times as fast, to strings of half the size.
  const stream = decoder.encoding !== "utf-8";
  for (const piece of piecesOf(source)) blocks.push(...cutter.push(decoder.decode(piece, { stream })));
  return { blocks: [...blocks, ...cutter.push(decoder.decode()), ...cutter.end()], encoding: decoder };
}

/** Turns a file's blocks into columns, at once or in batches. */
export class RawReader {
  readonly layout: Layout;
  readonly #dialect: CsvLayout;
  readonly #encoding: Encoding;
  readonly #rows: RowReader;
  readonly #warnings: FileWarning[] = [];
  #doubtsEncoding = false;
  /** The number of columns, without those that trailing separators make. The first rows settle it. */
  #width: number | undefined;

  constructor(blocks: readonly Block[], encoding: Encoding, options: CsvOptions) {
    const texts = blocks.slice(0, START_BLOCKS).map(({ text }) => text);
    const start = { text: texts.join(""), line: blocks[0]?.line ?? 1 };
    const isPlain = options.quotes === undefined && areQuotesText(blocks, options);
    this.layout = findLayout(
      start,
      isPlain ? { ...options, quotes: false } : options,
      new MissingWords(options),
      this.#warnings,
    );
    const { separator, header, line, quotes } = this.layout;
    this.#dialect = {
      separator,
      header: header !== undefined,
      skipLines: line - 1,
      encoding: encoding.encoding,
      ...(quotes === false && { quotes }),
    };
    this.#encoding = encoding;
    this.#rows = new RowReader(this.layout, this.#warnings);
  }

  /** The rows that these blocks complete. Warnings wait for the first row. */
  read(blocks: readonly Block[], isLast: boolean): RawCsv {
    for (const block of blocks) {
      const warning = this.#doubtsEncoding ? undefined : doubtEncoding(block.text, block.line, this.#encoding);
      if (warning) this.#warnings.push(warning);
      this.#doubtsEncoding ||= warning !== undefined;
    }
    const grid = this.#rows.read(blocks);
    if (isLast) this.#rows.end();
    const { names, separator, width } = this.layout;
    const { lines } = grid;
    const cells = names.map((_, k) => grid.column(k));
    const lastFilled = cells.findLastIndex((column, k) => k < width || firstFilled(column) >= 0);
    if (lines.length > 0) this.#width ??= lastFilled + 1;
    if (this.#width === undefined && isLast) throw this.#noRows();
    if (this.#width !== undefined && lastFilled >= this.#width) throw lateColumn(cells[lastFilled], lines);
    return {
      columns: names.slice(0, this.#width),
      cells: cells.slice(0, this.#width),
      lines,
      separator,
      dialect: this.#dialect,
      warnings: this.#width === undefined ? [] : this.#warnings.splice(0),
    };
  }

  #noRows(): SvmError {
    const { header = [], line, separator } = this.layout;
    const message = `There are no rows, only the header ${describe(header.join(separator))} on line ${line}.`;
    return new SvmError("INVALID_FILE", message, {
      line,
      remedies: [remedy("If that is a row, say so", "header", false)],
    });
  }
}

function firstFilled(cells: Cells<string>): number {
  for (let row = 0; row < cells.length; row++) if (cells.at(row) !== "") return row;
  return -1;
}

function lateColumn(cells: Cells<string>, lines: readonly number[]): SvmError {
  const row = firstFilled(cells);
  const cause = "is in a column that has no name and was empty at the start of the file. Name it in a header.";
  return lineError(lines[row], `${describe(cells.at(row))} ${cause}`);
}
