// Makes the ways in which people type one word the same. Like `normalise`, it uses only mappings that Unicode never changes.

import { EMOJI } from "./characters.js";

/** Latin, Greek and Cyrillic letters with accents, but for й, which nobody types as и. And Arabic's alef with a hamza. */
const ACCENTED = /[\xc0-\u024f\u0386-\u03ce\u0400\u0401\u0450\u0451\u0622\u0623\u0625\u1e00-\u1fff]/g;
/** Accents, and the vowel marks that Hebrew and Arabic mostly leave out. In Indic scripts and Thai, marks spell the word. */
const MARKS = /[\u0300-\u036f]|[\u0591-\u05bd]|\u05bf|\u05c1|\u05c2|\u0640|[\u064b-\u0655]/g;
/** What only styles or joins emoji, and soft hyphens. */
const UNSEEN = /\xad|\u200d|\u20e3|\ufe0e|\ufe0f|[\u{1f3fb}-\u{1f3ff}]|[\u{e0020}-\u{e007f}]/gu;

/** Letters that Unicode does not take apart. With ı as i, the four i's of Turkish match in either case. */
const PLAIN: Readonly<Record<string, string>> = Object.fromEntries(
  "ıi đd ĐD ðd ÐD łl ŁL øo ØO ħh ĦH ßss æae ÆAE œoe ŒOE ςσ".split(" ").map((pair) => [pair[0], pair.slice(1)]),
);

/** Takes accents off normalised text, and sets each emoji apart. */
export function foldText(text: string): string {
  return text
    .replace(ACCENTED, (letter) => letter.normalize("NFD").replace(/^./, (base) => PLAIN[base] ?? base))
    .replace(MARKS, "")
    .replace(UNSEEN, "")
    .replace(EMOJI, " $& ");
}
