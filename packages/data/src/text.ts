import { SvmError } from "@svm/linalg";
import { describe } from "@svm/linalg/internal";

/** A file's contents. Give the bytes where you can, so that the reader finds their encoding. */
export type TextOrBytes = string | Uint8Array | ArrayBuffer;
export type Chunks = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

const SIGNATURES: readonly (readonly [string, readonly number[]])[] = [
  ["gzip", [0x1f, 0x8b]],
  ["bzip2", [0x42, 0x5a, 0x68]],
  ["xz", [0xfd, 0x37, 0x7a, 0x58, 0x5a]],
  ["zip", [0x50, 0x4b, 0x03, 0x04]],
];

export function toBytes(input: Uint8Array | ArrayBuffer): Uint8Array {
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (input instanceof ArrayBuffer) return new Uint8Array(input);
  throw new SvmError("INVALID_DATA", `Expected text or bytes, got ${describe(input)}.`);
}

export function startsWith(bytes: Uint8Array, mark: readonly number[]): boolean {
  return mark.every((byte, at) => bytes[at] === byte);
}

export function utf16Encoding(bytes: Uint8Array): "utf-16le" | "utf-16be" | undefined {
  return startsWith(bytes, [0xff, 0xfe]) ? "utf-16le" : startsWith(bytes, [0xfe, 0xff]) ? "utf-16be" : undefined;
}

export function refuseCompressed(bytes: Uint8Array): void {
  const packed = SIGNATURES.find(([, signature]) => startsWith(bytes, signature));
  if (packed) throw new SvmError("INVALID_FILE", `The input is compressed with ${packed[0]}. Decompress it first.`);
}

export function checkChunks(chunks: Chunks): void {
  if (typeof chunks !== "object" || chunks === null || !(Symbol.asyncIterator in chunks || Symbol.iterator in chunks)) {
    throw new SvmError("INVALID_DATA", `Expected a stream or a list of text or bytes, got ${describe(chunks)}.`);
  }
}

/** The input as UTF-8 without a byte-order mark. UTF-16 is known by its mark. */
export function toUtf8(input: TextOrBytes): Uint8Array {
  const bytes = typeof input === "string" ? new TextEncoder().encode(input) : toBytes(input);
  refuseCompressed(bytes);
  const encoding = utf16Encoding(bytes);
  if (encoding) return toUtf8(new TextDecoder(encoding).decode(bytes));
  return startsWith(bytes, [0xef, 0xbb, 0xbf]) ? bytes.subarray(3) : bytes;
}

/** `toUtf8` for input that comes in pieces. */
export async function* utf8Chunks(chunks: Chunks): AsyncGenerator<Uint8Array> {
  const encoder = new TextEncoder();
  let head: Uint8Array | undefined = new Uint8Array(0);
  let decoder: TextDecoder | undefined;
  for await (const chunk of chunks) {
    let bytes = typeof chunk === "string" ? encoder.encode(chunk) : toBytes(chunk);
    if (head) {
      const joined: Uint8Array = new Uint8Array(head.length + bytes.length);
      joined.set(head);
      joined.set(bytes, head.length);
      // The longest signature has five bytes.
      head = joined.length < 5 ? joined : undefined;
      if (head) continue;
      const encoding = utf16Encoding(joined);
      decoder = encoding && new TextDecoder(encoding);
      bytes = decoder ? joined : toUtf8(joined);
    }
    yield decoder ? encoder.encode(decoder.decode(bytes, { stream: true })) : bytes;
  }
  if (head) yield toUtf8(head);
}
