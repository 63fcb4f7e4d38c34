// Turns a file's bytes into text. Every reader comes through here, and `TextDecoder` does the decoding.

import { checkOptions, describe, SvmError } from "@svm/linalg";
import { isArrayBuffer, textDecoder } from "@svm/linalg/internal";
import { ENCODING, type Encoding, encodingOf } from "./encoding.js";

/** A file's contents. Give the bytes where you can, so that the reader finds their encoding. */
export type TextOrBytes = string | Uint8Array | ArrayBuffer;
export type Chunks = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array> | WebStream;

/** What is used of a `ReadableStream`, which Safari cannot iterate. */
interface WebStream {
  getReader(): {
    read(): Promise<{ done: false; value: string | Uint8Array } | { done: true }>;
    cancel(): Promise<void>;
    releaseLock(): void;
  };
}

/** Bytes are decoded this many at a time, since a string's length is limited. */
const PIECE_BYTES = 2 ** 20;

const COMPRESSED = "Decompress it first";
const NOT_TEXT = "not text. Save the table as CSV";
const SIGNATURES: readonly (readonly [string, string])[] = [
  ["\x1f\x8b", `compressed with gzip. ${COMPRESSED}`],
  ["BZh", `compressed with bzip2. ${COMPRESSED}`],
  ["\xfd7zXZ", `compressed with xz. ${COMPRESSED}`],
  [
    "PK\x03\x04",
    "a zip archive, such as an .xlsx or .ods workbook or an .npz file. Unzip it, or save the table as CSV",
  ],
  [
    "\xd0\xcf\x11\xe0",
    "an old .xls workbook, or an Office file with a password. Save the table as CSV, or as .xlsx with no password",
  ],
  ["PAR1\x15", "a Parquet file, not text"],
  ["\x93NUMPY", "a NumPy array, not text"],
  ["%PDF-", `a PDF file, ${NOT_TEXT}`],
  ["SQLite format 3\0", `an SQLite database, ${NOT_TEXT}`],
];

export function toBytes(input: Uint8Array | ArrayBuffer): Uint8Array {
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (isArrayBuffer(input)) return new Uint8Array(input);
  throw new SvmError("INVALID_DATA", `Expected text or bytes, got ${describe(input)}.`);
}

export type Decoder = TextDecoder & Encoding;

/** The decoder for an input that starts with these bytes. It refuses formats that are not text. */
export function decoderFor(start: Uint8Array, isWhole: boolean, declared?: string): Decoder {
  const signature = String.fromCharCode(...start.subarray(0, 16));
  const binary = SIGNATURES.find(([known]) => signature.startsWith(known));
  if (binary) throw new SvmError("INVALID_FILE", `The input is ${binary[1]}.`);
  const { encoding, isUnsure } = encodingOf(start, isWhole, declared);
  return Object.assign(textDecoder(encoding), { isUnsure });
}

/** Each piece but the last ends where a character of UTF-8 would. */
export function* piecesOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let from = 0, end = 0; from < bytes.length; from = end) {
    end = from + PIECE_BYTES;
    for (let back = 0; back < 3 && bytes[end] >> 6 === 2; back++) end--;
    yield bytes.subarray(from, end);
  }
}

/** Always in streaming mode, because some versions of Node otherwise decode Windows-1252 as Latin-1. */
export function* decodePieces(decoder: TextDecoder, bytes: Uint8Array): Generator<string> {
  for (const piece of piecesOf(bytes)) yield decoder.decode(piece, { stream: true });
}

/** A file's text. `encoding` is a `TextDecoder` label, which only a byte-order mark overrules. */
export function decodeText(input: Uint8Array | ArrayBuffer, options: { readonly encoding?: string } = {}): string {
  const { encoding } = checkOptions("decodeText", options, { encoding: ENCODING });
  const bytes = toBytes(input);
  return decodeWhole(decoderFor(bytes, true, encoding), bytes);
}

export function decodeWhole(decoder: TextDecoder, bytes: Uint8Array): string {
  return [...decodePieces(decoder, bytes), decoder.decode()].join("");
}

function iterableOf(chunks: Chunks): Exclude<Chunks, WebStream> {
  const given: Partial<AsyncIterable<unknown> & Iterable<unknown> & WebStream> =
    typeof chunks === "object" ? chunks : {};
  if (given?.[Symbol.asyncIterator] || given?.[Symbol.iterator]) return chunks as Exclude<Chunks, WebStream>;
  if (typeof given?.getReader === "function") return readAll(chunks as WebStream);
  throw new SvmError("INVALID_DATA", `Expected a stream or a list of text or bytes, got ${describe(chunks)}.`);
}

/** Like the iterator of other browsers, it cancels a stream that is left early. */
async function* readAll(stream: WebStream): AsyncGenerator<string | Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let result = await reader.read(); !result.done; result = await reader.read()) yield result.value;
  } finally {
    await reader.cancel().finally(() => reader.releaseLock());
  }
}

/** Passes on a stream's strings, and its bytes with the decoder that their first megabyte calls for. */
export async function* withDecoder(
  chunks: Chunks,
  declared?: string,
): AsyncGenerator<string | { bytes: Uint8Array; decoder: Decoder }> {
  const start = new Uint8Array(PIECE_BYTES);
  let held = 0;
  let decoder: Decoder | undefined;
  function* releaseStart(): Generator<{ bytes: Uint8Array; decoder: Decoder }> {
    if (decoder || held === 0) return;
    decoder = decoderFor(start.subarray(0, held), held < start.length, declared);
    yield { bytes: start.subarray(0, held), decoder };
  }
  for await (const chunk of iterableOf(chunks)) {
    if (typeof chunk === "string") {
      yield* releaseStart();
      yield chunk;
      continue;
    }
    const bytes = toBytes(chunk);
    const taken = decoder ? 0 : Math.min(bytes.length, start.length - held);
    start.set(bytes.subarray(0, taken), held);
    held += taken;
    if (held === start.length) yield* releaseStart();
    if (decoder) yield { bytes: bytes.subarray(taken), decoder };
  }
  yield* releaseStart();
}
