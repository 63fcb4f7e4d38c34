import { compareCodePoints, textEncoder } from "@svm/linalg/internal";

/** A tensor as a file holds it. */
export interface StoredTensor {
  readonly name: string;
  readonly dtype: string;
  readonly bytes: Uint8Array;
}

/**
 * The CRC-32 of the model's JSON and then of each tensor's name, type and bytes, in the order of their names. So it
 * holds however another program lays the file out.
 */
export function checksumOf(json: string, tensors: readonly StoredTensor[]): string {
  const encoder = textEncoder();
  const sorted = tensors.toSorted((a, b) => compareCodePoints(a.name, b.name));
  const parts = [
    encoder.encode(json),
    ...sorted.flatMap(({ name, dtype, bytes }) => [encoder.encode(name + dtype), bytes]),
  ];
  return parts.reduce(crc32, 0).toString(16).padStart(8, "0");
}

let table: Int32Array | undefined;

/** Entry 256k + b is the remainder of the byte b followed by k zeros, so that four bytes are taken in one step. */
function remainders(): Int32Array {
  return Int32Array.from({ length: 1024 }, (_, entry) => {
    let crc = entry & 255;
    for (let bit = 0; bit < 8 * (1 + (entry >> 8)); bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    return crc;
  });
}

function crc32(before: number, bytes: Uint8Array): number {
  table ??= remainders();
  const t = table;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let crc = ~before;
  let at = 0;
  for (; at + 4 <= bytes.length; at += 4) {
    crc ^= view.getInt32(at, true);
    crc = t[768 + (crc & 255)] ^ t[512 + ((crc >>> 8) & 255)] ^ t[256 + ((crc >>> 16) & 255)] ^ t[crc >>> 24];
  }
  for (; at < bytes.length; at++) crc = (crc >>> 8) ^ t[(crc ^ bytes[at]) & 255];
  return ~crc >>> 0;
}
