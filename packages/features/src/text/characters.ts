// Which characters make up words. `\p{L}` and `Intl.Segmenter` change with each engine's version of Unicode, so a saved
// model would not tokenise alike everywhere. This table is fixed.

/**
 * The letters, marks and numbers of Unicode 15.0 (above FFFF, whole blocks), and the underscore:
 * from code point 0, the lengths in base 36 of the runs that are alternately outside and inside the set.
 * test-support/generators/word_characters.py prints it.
 */
const RUNS = `1c a 7 q 4 1 1 q 1b 1 7 2 1 1 3 2 1 3 1 n 1 v 1 cq 4 c e 5 7 1 1 1 h 39 1 2 2 4 1 1 6 1 1 3 1 1 1 k 1 2b
1 3v 1 4t 1 12 2 1 6 15 8 19 1 1 1 2 1 2 1 1 8 r 4 4 t b 5 22 4 2u 1 8 2 a 1 j 2 1 g 1n 2 2t e 1i 4 1 2
1 2 1a i s 4 b 5 o 1 6 9 22 1 3l 2 a 1 j 1 8 2 2 2 m 1 7 1 1 3 4 2 9 2 2 2 4 8 1 4 2 1 5 2 c 2 6 2 1 1 1
2 3 1 6 4 2 2 m 1 7 1 2 1 2 1 2 2 1 1 5 4 2 2 3 3 1 7 4 1 1 7 g b 3 1 9 1 3 1 m 1 7 1 2 1 5 2 a 1 3 1 3
2 1 f 4 2 a 9 7 1 3 1 8 2 2 2 m 1 7 1 2 1 5 2 9 2 2 2 3 7 3 4 2 1 5 2 a 1 7 a 2 1 6 3 3 1 4 3 2 1 1 1 2
3 2 3 3 3 c 4 5 3 3 1 4 2 1 6 1 e d d d 1 3 1 n 1 g 2 9 1 3 1 4 7 2 1 3 2 1 2 4 2 a 8 7 1 4 1 8 1 3 1 n
1 a 1 5 2 9 1 3 1 4 7 2 6 2 1 4 2 a 1 3 c d 1 3 1 1f 1 3 1 5 5 g 2 j 1 6 1 3 1 i 3 o 1 9 1 1 2 7 3 1 4 6
1 1 1 8 6 a 2 2 d 1m 5 f 1 a 13 2 1 1 1 5 1 o 1 1 1 n 2 5 1 1 1 7 1 a 2 4 w 1 n 2 6 k 1 1 1 1 1 1 4 a 1
10 4 k 1 i 1 10 9 1 1l 22 6 26 2 12 1 1 5 1 2 17 1 99 1 4 2 7 1 1 1 4 2 15 1 4 2 x 1 4 2 7 1 1 1 4 2 f 1
1l 1 4 2 1v 2 3 9 k 3 g g 2e 2 6 3 h8 2 h 1 q 5 23 3 b 7 m 9 m b k c d 1 3 1 2 c 2c 3 1 4 2 2 a 6 a h 3
1 b 6 2h 7 17 5 1y a v 1 c 4 c a 14 2 5 b 18 4 q 6 b 11 s 4 1r 1 t 2 b 6 a d 1 8 v 1d 25 3 a h 9 c 38 c
1k 8 a 3 1d 2 9 7 17 2 3 g 3 1 13 5 eu 2 6 2 12 2 6 2 8 1 1 1 1 1 1 1 v 2 1h 1 7 1 1 3 3 1 7 3 4 2 6 4 d
5 3 1 7 37 2 2 6 5 b 6 d 2t 1 4 1 2 a 1 1 3 5 6 1 1 1 1 1 1 4 1 b 2 4 5 5 4 1 1 1m k6 1o 26 m hi u vg 6d
6 9 9 1 2 12 1 1 5 1 2 1k 7 1 f o 9 7 1 7 1 7 1 7 1 7 1 7 1 7 1 7 1 w 1b 1 d1 3 p f 1 5 2 5 4 2e 2 2 2 3
1 2i 1 4 5 17 1 2m 3 4 a w 1c g w a u 8 1 f w a 13 f 8w 534 1s h3h 1v 1a 2 7h 3 s k 1f 1 a 1 37 11 9 2
2v 2 1s 5 2 1 1 1 5 o 1i 4 1 3 6 a 1g c 1y a a 6 o 3 1 1 1d 2 10 c t 3 1t e b 6 v 1 1j 9 e 2 a 6 n 3 21
o 3 2 g 2 5 a 6 2 6 2 6 9 7 1 7 1 17 1 e 6 3f 1 2 2 a 6 8mc c n 4 1d 6is a6 2 2y 12 7 c 5 5 c 1 d 1 5 1
1 1 2 1 2 1 30 x a3 i 1s 2 1i 14 c 10 g 1s 5 1 3r j a 7 q 6 q b 2h 3 6 2 6 2 6 2 3 z 11xc 3y8 sg 1kw 35s
35s 2t4w`;

/** Chinese and Japanese, and the scripts of Thai, Lao, Burmese and Khmer, in which no space parts the words. */
const UNSPACED = String.raw`\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\u{20000}-\u{3ffff}`;

function wordClass(): string {
  let edge = 0;
  const ends = RUNS.split(/\s/).map((run, k) => {
    edge += Number.parseInt(run, 36);
    return k % 2 === 0 ? `\\u{${edge.toString(16)}}-` : `\\u{${(edge - 1).toString(16)}}`;
  });
  return `[${ends.join("")}]`;
}

let wordRun: RegExp | undefined;

/** Matches each run of word characters. */
export function wordRuns(): RegExp {
  wordRun ??= new RegExp(`${wordClass()}+`, "gu");
  return wordRun;
}

/** Splits a run of word characters so that the parts in a script without spaces have the odd places. */
export const UNSPACED_RUN = /* @__PURE__ */ new RegExp(`([${UNSPACED}]+)`, "u");

/** Matches each run between spaces. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: the separators 1C to 1F count as spaces.
export const NON_SPACE_RUN = /[^\t-\r\x1c- \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+/g;

/** The blocks that hold emoji, without the tones of skin. A flag is a pair of letters. */
export const EMOJI =
  /[\u{1f1e6}-\u{1f1ff}]{2}|[\u231a-\u23ff\u2600-\u2775\u2794-\u27bf\u2b00-\u2b55\u{1f000}-\u{1f3fa}\u{1f400}-\u{1faff}]/gu;

export function isAscii(text: string): boolean {
  return !/[\x80-\uffff]/.test(text);
}
