// From a document to its terms: n-grams of words, and n-grams of the characters within a word.

import { EMOJI, isAscii, UNSPACED_RUN, wordRuns } from "./characters.js";
import { foldText } from "./fold.js";

/** The least and the greatest n. */
export type NgramRange = readonly [number, number];

/** Which spellings count as the same. */
export interface Normalisation {
  readonly lowercase: boolean;
  readonly fold: boolean;
}

/** Composes accents and undoes full and half widths. It touches only word characters up to FFFF, whose mappings Unicode never changes. */
export function normalise(text: string, { lowercase, fold }: Normalisation): string {
  if (isAscii(text)) return lowercase ? text.toLowerCase() : text;
  const composed = text.replace(wordRuns(), (run) => {
    const narrow = run.replace(/[\uff10-\uffdc]+/g, (wide) => wide.normalize("NFKC"));
    return narrow.replace(/[^\ud800-\udfff]+/g, (part) => (lowercase ? part.toLowerCase() : part).normalize("NFC"));
  });
  return fold ? foldText(composed) : composed;
}

/**
 * Visits the word n-grams of normalised text. A word has two or more characters. In a script without spaces, each pair of
 * neighbouring characters stands for a word, and each single character is a term too. So is an emoji, if they count.
 */
export function forEachWordNgram(
  text: string,
  [least, most]: NgramRange,
  stopWords: ReadonlySet<string>,
  countsEmoji: boolean,
  visit: (term: string) => void,
): void {
  const singles: string[] = (countsEmoji && text.match(EMOJI)) || [];
  const all = isAscii(text) ? (text.match(/\w\w+/g) ?? []) : wordsOf(text, singles);
  const words = stopWords.size > 0 ? all.filter((word) => !stopWords.has(word)) : all;
  if (least === 1) for (const single of singles) if (!stopWords.has(single)) visit(single);
  for (let first = 0; first < words.length; first++) {
    let term = words[first];
    for (let n = 1; ; term += ` ${words[first + n++]}`) {
      if (n >= least) visit(term);
      if (n === most || first + n === words.length) break;
    }
  }
}

function wordsOf(text: string, singles: string[]): string[] {
  const words: string[] = [];
  for (const run of text.match(wordRuns()) ?? []) {
    for (const [place, part] of run.split(UNSPACED_RUN).entries()) {
      const characters = [...part];
      if (place % 2 === 0) {
        if (characters.length > 1) words.push(part);
        continue;
      }
      for (const [k, character] of characters.entries()) {
        singles.push(character);
        if (k > 0) words.push(characters[k - 1] + character);
      }
    }
  }
  return words;
}

/** Visits the character n-grams of a word with a space on each side. One too short for the least n is a term as it is. */
export function forEachCharNgram(word: string, [least, most]: NgramRange, visit: (term: string) => void): void {
  const padded = ` ${word} `;
  // Where each code point starts, and then the end.
  const starts = [0];
  for (let at = 0; at < padded.length; starts.push(at)) at += (padded.codePointAt(at) as number) > 0xffff ? 2 : 1;
  const length = starts.length - 1;
  for (let n = Math.min(least, length); n <= Math.min(most, length); n++)
    for (let first = 0; first + n <= length; first++) visit(padded.slice(starts[first], starts[first + n]));
}
