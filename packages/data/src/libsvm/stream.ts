import { BOOLEAN, checkOptions, SvmError } from "@svm/linalg";
import type { Chunks } from "../text.js";
import { type LibsvmData, type LibsvmOptions, noRows, parseLines } from "./parse.js";
import { utf8Chunks } from "./utf8.js";

const BATCH_BYTES = 2 ** 20;
const LONGEST_LINE = 2 ** 26;
const LF = 10;
const CR = 13;

/**
 * Reads text that comes in pieces, and gives a batch of rows for about each megabyte. The batches don't depend on how
 * the text was cut up. It cannot look ahead for an index 0, so indices count from 1 unless it is told.
 */
export async function* parseLibsvmStream(chunks: Chunks, options: LibsvmOptions = {}): AsyncGenerator<LibsvmData> {
  const { zeroBased = false } = checkOptions("parseLibsvmStream", options, { zeroBased: BOOLEAN });
  let buffer = new Uint8Array(2 * BATCH_BYTES);
  let held = 0;
  let searched = BATCH_BYTES;
  let line = 1;
  let rows = 0;
  function* take(length: number): Generator<LibsvmData> {
    const { data, nextLine } = parseLines(buffer.subarray(0, length), zeroBased, line);
    buffer.copyWithin(0, length, held);
    held -= length;
    searched = BATCH_BYTES;
    line = nextLine;
    rows += data.y.length;
    if (data.y.length > 0) yield data;
  }

  for await (const chunk of utf8Chunks(chunks)) {
    for (let from = 0; from < chunk.length; from += BATCH_BYTES) {
      const piece = chunk.subarray(from, from + BATCH_BYTES);
      if (held > LONGEST_LINE)
        throw new SvmError("INVALID_FILE", `line ${line} or one soon after is over 64 MB long. Is this LIBSVM text?`);
      if (held + piece.length > buffer.length) {
        const larger = new Uint8Array(2 * buffer.length);
        larger.set(buffer);
        buffer = larger;
      }
      buffer.set(piece, held);
      held += piece.length;
      // The last byte waits, since a CR may have its LF in the next piece.
      while (searched < held - 1) {
        const byte = buffer[searched++];
        if (byte === LF || (byte === CR && buffer[searched] !== LF)) yield* take(searched);
      }
    }
  }
  yield* take(held);
  if (rows === 0) throw noRows();
}
