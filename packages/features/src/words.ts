import { NON_SPACE_RUN, UNSPACED_RUN } from "./text/characters.js";
import type { TextEncoding } from "./text/encoding.js";

/**
 * For each term of a text, the words that give it, in lower case and without the punctuation around them. A term that
 * spans several words has none, nor has one in a script without spaces.
 */
export function wordsByTerm(encoding: TextEncoding, text: string): Map<number, string[]> {
  const pieces = [...new Set(text.match(NON_SPACE_RUN))].filter((piece) => !UNSPACED_RUN.test(piece));
  const { indptr, indices } = encoding.transform(pieces);
  const words = new Map<number, Set<string>>();
  for (const [k, piece] of pieces.entries()) {
    const word = (/[\p{L}\p{N}](.*[\p{L}\p{N}\p{M}])?/u.exec(piece)?.[0] ?? piece).toLowerCase();
    for (const term of indices.subarray(indptr[k], indptr[k + 1]))
      words.set(term, (words.get(term) ?? new Set<string>()).add(word));
  }
  return new Map(Array.from(words, ([term, found]) => [term, [...found]]));
}
