import { textEncoder } from "@svm/linalg/internal";

let bytes = /* @__PURE__ */ new Uint8Array(256);

const rotate = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));
const scramble = (word: number): number => Math.imul(rotate(Math.imul(word, 0xcc9e2d51), 15), 0x1b873593);

/** A term's column by the 32-bit MurmurHash3 of its UTF-8 bytes, the same one that scikit-learn gives it. */
export function hashedColumn(term: string, columns: number): number {
  if (3 * term.length > bytes.length) bytes = new Uint8Array(6 * term.length);
  const length = textEncoder().encodeInto(term, bytes).written;
  let [hash, word] = [0, 0];
  for (let at = 0; at < length; at++) {
    word |= bytes[at] << (8 * (at & 3));
    if ((at & 3) < 3) continue;
    hash = (Math.imul(rotate(hash ^ scramble(word), 13), 5) + 0xe6546b64) | 0;
    word = 0;
  }
  hash ^= scramble(word) ^ length;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return Math.abs(hash ^ (hash >>> 16)) % columns;
}
