import { checkMemory } from "../limits.js";
import { decodePieces, decoderFor, type TextOrBytes, toBytes } from "../text.js";
import type { CsvData } from "./data.js";
import { RowReader } from "./layout/rows.js";
import { type CsvOptions, checkCsvOptions } from "./options.js";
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

  // Splitting the text twice takes far less memory than keeping every cell until its column's type is known.
  for (const block of blocks) table.inspect(block);
  const first = new RowReader(table.layout, table.warnings);
  for (const block of blocks) table.survey(first.read(block));
  first.end();
  table.chooseTypes();
  const second = new RowReader(table.layout, []);
  for (const block of blocks) table.convert(second.read(block));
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
  for (const text of decodePieces(decoder, source)) blocks.push(...cutter.push(text));
  return { blocks: [...blocks, ...cutter.push(decoder.decode()), ...cutter.end()], encoding: decoder.encoding };
}
