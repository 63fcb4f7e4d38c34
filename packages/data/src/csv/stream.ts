import { TextReader } from "@svm/table/internal";
import { UTF8 } from "../encoding.js";
import { type Chunks, type Decoder, decodePieces, withDecoder } from "../text.js";
import type { CsvData } from "./data.js";
import { type CsvOptions, checkCsvOptions } from "./options.js";
import { toCsvData } from "./parse.js";
import { RawReader, START_BLOCKS } from "./raw.js";
import { type Block, BlockCutter } from "./text/blocks.js";

/**
 * Reads a table that comes in pieces. The first batch has about four megabytes, which decide the dialect and the
 * columns' types, and each later one about a megabyte. The batches don't depend on how the input was cut up.
 */
export async function* parseCsvStream(chunks: Chunks, options: CsvOptions = {}): AsyncGenerator<CsvData> {
  const checked = checkCsvOptions("parseCsvStream", options);
  let decoder: Decoder | undefined;
  const waiting: Block[] = [];
  let rawReader: RawReader | undefined;
  let textReader: TextReader | undefined;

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
    rawReader ??= new RawReader(waiting, decoder ?? UTF8, checked);
    const raw = rawReader.read(waiting.splice(0), isLast);
    if (raw.lines.length + raw.warnings.length === 0) return;
    textReader ??= new TextReader(raw.columns, checked);
    yield toCsvData(raw, textReader, checked.verbatim);
  }

  // A batch waits for the next block, so that the last one is known and carries any warning about a footer.
  for await (const block of blocks()) {
    if (waiting.length >= (rawReader ? 1 : START_BLOCKS)) yield* batch(false);
    waiting.push(block);
  }
  yield* batch(true);
}
