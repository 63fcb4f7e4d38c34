import { SvmError } from "@svm/linalg";
import { type Chunks, toBytes } from "../../text.js";
import type { CsvOptions } from "../options.js";
import { type Block, BlockCutter } from "./blocks.js";
import { Decoder, PIECE_LENGTH } from "./encoding.js";

/** Blocks of text from input that comes in pieces. The first megabyte of bytes settles the encoding. */
export class ChunkReader {
  readonly #options: CsvOptions;
  #decoder: Decoder | undefined;

  constructor(options: CsvOptions) {
    this.#options = options;
  }

  get encoding(): string {
    return this.#decoder?.encoding ?? "utf-8";
  }

  async *blocks(chunks: Chunks): AsyncGenerator<Block> {
    const cutter = new BlockCutter(this.#options.skipLines);
    const start = new Uint8Array(PIECE_LENGTH);
    let held = 0;
    let isText: boolean | undefined;
    for await (const chunk of chunks) {
      isText ??= typeof chunk === "string";
      if (isText !== (typeof chunk === "string")) {
        throw new SvmError("INVALID_DATA", "The stream mixes text with something else. Give only text, or only bytes.");
      }
      if (typeof chunk === "string") {
        for (const block of cutter.push(chunk)) yield block;
        continue;
      }
      const bytes = toBytes(chunk);
      const taken = Math.min(bytes.length, start.length - held);
      start.set(bytes.subarray(0, taken), held);
      held += taken;
      if (held < start.length) continue;
      if (!this.#decoder) yield* this.#decode(start, cutter);
      for (const block of this.#decode(bytes.subarray(taken), cutter)) yield block;
    }
    if (!this.#decoder && held > 0) yield* this.#decode(start.subarray(0, held), cutter);
    yield* cutter.push(this.#decoder?.end() ?? "");
    yield* cutter.end();
  }

  *#decode(bytes: Uint8Array, cutter: BlockCutter): Generator<Block> {
    this.#decoder ??= new Decoder(bytes, bytes.length < PIECE_LENGTH, this.#options.encoding);
    for (const text of this.#decoder.decode(bytes)) yield* cutter.push(text);
  }
}
