import { type Chunks, decodePieces, withDecoder } from "../text.js";
import type { CsvData } from "./data.js";
import { RowReader } from "./layout/rows.js";
import { type CsvOptions, checkCsvOptions } from "./options.js";
import { START_BLOCKS, Table } from "./table.js";
import { type Block, BlockCutter } from "./text/blocks.js";

/**
 * Reads a table that comes in pieces. The first batch has about four megabytes, which decide the dialect and the
 * columns' types, and each later one about a megabyte. The batches don't depend on how the input was cut up.
 */
export async function* parseCsvStream(chunks: Chunks, options: CsvOptions = {}): AsyncGenerator<CsvData> {
  const checked = checkCsvOptions("parseCsvStream", options);
  let decoder: TextDecoder | undefined;
  const waiting: Block[] = [];
  let reading: { table: Table; reader: RowReader } | undefined;
  let hasRows = false;

  async function* blocks(): AsyncGenerator<Block> {
    const cutter = new BlockCutter(checked.skipLines);
    for await (const chunk of withDecoder(chunks, checked.encoding)) {
      if (typeof chunk !== "string") decoder = chunk.decoder;
      const texts = typeof chunk === "string" ? [chunk] : decodePieces(chunk.decoder, chunk.bytes);
      for (const text of texts) for (const block of cutter.push(text)) yield block;
    }
    yield* cutter.push(decoder?.decode() ?? "");
    yield* cutter.end();
  }

  function* batch(isLast: boolean): Generator<CsvData> {
    const table = reading?.table ?? new Table(waiting, decoder?.encoding ?? "utf-8", checked);
    const reader = reading?.reader ?? new RowReader(table.layout, table.warnings);
    reading = { table, reader };
    for (const block of waiting) table.inspect(block);
    const records = waiting.splice(0).flatMap((block) => reader.read(block));
    if (isLast) reader.end();
    hasRows ||= records.length > 0;
    if (isLast && !hasRows) throw table.noRows();
    if (records.length === 0 && !isLast) return;
    table.survey(records);
    table.chooseTypes();
    table.convert(records);
    const data = table.take();
    if (data.rows.length + data.warnings.length > 0) yield data;
  }

  // A batch waits for the next block, so that the last one is known and carries any warning about a footer.
  for await (const block of blocks()) {
    if (waiting.length >= (reading ? 1 : START_BLOCKS)) yield* batch(false);
    waiting.push(block);
  }
  yield* batch(true);
}
