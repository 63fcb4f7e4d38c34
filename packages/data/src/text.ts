import { SvmError } from "@svm/linalg";
import { describe } from "@svm/linalg/internal";

export type TextOrBytes = string | Uint8Array | ArrayBuffer;

const SIGNATURES: readonly (readonly [string, readonly number[]])[] = [
  ["gzip", [0x1f, 0x8b]],
  ["bzip2", [0x42, 0x5a, 0x68]],
  ["xz", [0xfd, 0x37, 0x7a, 0x58, 0x5a]],
  ["zip", [0x50, 0x4b, 0x03, 0x04]],
];

/** The input as UTF-8 without a byte-order mark. UTF-16 is known by its mark. */
export function toUtf8(input: TextOrBytes): Uint8Array {
  if (typeof input === "string") return new TextEncoder().encode(input.startsWith("\uFEFF") ? input.slice(1) : input);
  if (!ArrayBuffer.isView(input) && !(input instanceof ArrayBuffer)) {
    throw new SvmError("INVALID_DATA", `Expected text or bytes, got ${describe(input)}.`);
  }
  const bytes = ArrayBuffer.isView(input)
    ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength)
    : new Uint8Array(input);
  const startsWith = (mark: readonly number[]): boolean => mark.every((byte, at) => bytes[at] === byte);
  for (const [format, signature] of SIGNATURES) {
    if (startsWith(signature))
      throw new SvmError("INVALID_FILE", `The input is compressed with ${format}. Decompress it first.`);
  }
  if (startsWith([0xff, 0xfe])) return toUtf8(new TextDecoder("utf-16le").decode(bytes));
  if (startsWith([0xfe, 0xff])) return toUtf8(new TextDecoder("utf-16be").decode(bytes));
  return startsWith([0xef, 0xbb, 0xbf]) ? bytes.subarray(3) : bytes;
}
