import { checkMemory } from "../limits.js";
import { decoderFor, piecesOf, type TextOrBytes, toBytes } from "../text.js";
import type { CsvData } from "./data.js";
import { RowReader } from "./layout/rows.js";
import { type CsvOptions, checkCsvOptions } from "./options.js";
import type { ScannedRows } from "./scanned-rows.js";
import { Table } from "./table.js";
import { type Block, BlockCutter } from "./text/blocks.js";

/** Reads a table of delimited text. What the options leave open is decided from the whole input. */
export function parseCsv(input: TextOrBytes, options: CsvOptions = {}): CsvData {
  const checked = checkCsvOptions("parseCsv", options);
  const source = typeof input === "string" ? input : toBytes(input);
  checkMemory(source.length, 0, 0);
  const cutter = new BlockCutter(checked.skipLines);
  const { blocks, encoding } = cut(source, cutter, checked);
  const table = new Table(blocks, encoding, checked);
  // Lines outnumber rows where cells hold line ends, but a row has a character for each column.
  const { names } = table.layout;
  checkMemory(source.length, Math.min(cutter.line, source.length / names.length), names.length);

  for (const block of blocks) table.inspect(block);
  const first = new RowReader(table.layout, table.warnings);
  const scanned: ScannedRows[] = [];
  first.readPieces(
    blocks,
    (records) => scanned.push(table.survey(records)),
    (rows) => scanned.push(table.surveySimple(rows)),
  );
  first.end();
  table.chooseTypes();
  if (table.canConvertScanned) {
    blocks.length = 0;
    // Each piece is let go as its rows are made.
    scanned.reverse();
    for (let piece = scanned.pop(); piece; piece = scanned.pop()) table.convertScanned(piece);
  } else {
    scanned.length = 0;
    new RowReader(table.layout, []).readPieces(blocks, (records) => table.convert(records));
  }
  const data = table.take();
  if (data.rows.length === 0) throw table.noRows();
  return data;
}

function cut(
  source: string | Uint8Array,
  cutter: BlockCutter,
  options: CsvOptions,
): { blocks: Block[]; encoding: string } {
  if (typeof source === "string") return { blocks: [...cutter.push(source), ...cutter.end()], encoding: "utf-8" };
  const decoder = decoderFor(source, true, options.encoding);
  const blocks: Block[] = [];
  // Out of streaming mode, Node decodes UTF-8 several times as fast, to strings of half the size.
  const stream = decoder.encoding !== "utf-8";
  for (const piece of piecesOf(source)) blocks.push(...cutter.push(decoder.decode(piece, { stream })));
  return { blocks: [...blocks, ...cutter.push(decoder.decode()), ...cutter.end()], encoding: decoder.encoding };
}
