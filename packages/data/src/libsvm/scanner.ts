import { textDecoder } from "@svm/linalg/internal";

const TAB = 9;
const LF = 10;
const CR = 13;
const SPACE = 32;
const HASH = 35;
const PLUS = 43;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const COLON = 58;
/** DOS programs end a file with this. */
const END_OF_FILE = 26;

const POWERS_OF_TEN = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** Reads the words of LIBSVM text straight from its bytes, making no string in the common case. */
export class Scanner {
  at = 0;
  line = 1;
  readonly #bytes: Uint8Array;
  readonly #decoder = textDecoder();

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes.at(-1) === END_OF_FILE ? bytes.subarray(0, -1) : bytes;
  }

  /** Skips blanks, and tells whether a word follows on this line, outside a comment. */
  hasWord(): boolean {
    for (let width = this.#blankAt(this.at); width > 0; width = this.#blankAt(this.at)) this.at += width;
    return !this.#endsWord(this.at);
  }

  /** Moves past this line's end, which is LF, CR LF or CR. Returns false when no line is left. */
  nextLine(): boolean {
    const bytes = this.#bytes;
    while (this.at < bytes.length && bytes[this.at] !== LF && bytes[this.at] !== CR) this.at++;
    this.at += bytes[this.at] === CR && bytes[this.at + 1] === LF ? 2 : 1;
    this.line++;
    return this.at < bytes.length;
  }

  /** Reads digits and their colon. Gives −1 for anything else. */
  index(): number {
    const bytes = this.#bytes;
    const start = bytes[this.at] === PLUS ? this.at + 1 : this.at;
    let at = start;
    let index = 0;
    for (; at < bytes.length && bytes[at] >= ZERO && bytes[at] < COLON; at++) index = 10 * index + (bytes[at] - ZERO);
    if (at === start || at === bytes.length || bytes[at] !== COLON) return -1;
    this.at = at + 1;
    return index;
  }

  /** Moves past `prefix`, if it comes next. */
  skips(prefix: Uint8Array): boolean {
    for (let k = 0; k < prefix.length; k++) if (this.#bytes[this.at + k] !== prefix[k]) return false;
    this.at += prefix.length;
    return true;
  }

  /** Reads the rest of the word as a decimal number. Gives NaN if it is not one. */
  number(): number {
    const bytes = this.#bytes;
    const start = this.at;
    const first = start < bytes.length ? bytes[start] : 0;
    let at = first === MINUS || first === PLUS ? start + 1 : start;
    let whole = 0;
    let digits = 0;
    let point = -1;
    for (; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte >= ZERO && byte < COLON) {
        whole = 10 * whole + (byte - ZERO);
        digits++;
      } else if (byte === POINT && point < 0) point = digits;
      else break;
    }
    // Up to 15 digits, both numbers are exact, so their quotient is rounded correctly.
    if (digits > 0 && digits <= 15 && this.#endsWord(at)) {
      this.at = at;
      const size = point < 0 ? whole : whole / POWERS_OF_TEN[digits - point];
      return first === MINUS ? -size : size;
    }
    const word = this.wordAt(start);
    this.at = this.#endOfWord(start);
    return DECIMAL.test(word) ? Number(word) : Number.NaN;
  }

  /**
   * Reads on while pairs are as programs write them: a space, rising digits, a colon and a short decimal. It stops before
   * anything else, which the slower, general methods then read. Returns the position after the pairs that it stored.
   */
  plainPairs(indices: Int32Array, values: Float64Array, first: number, previous: number): number {
    const bytes = this.#bytes;
    // A pair this near the end could run past it.
    const safe = bytes.length - 40;
    let stored = first;
    let start = this.at;
    while (start < safe && bytes[start] === SPACE) {
      let at = start + 1;
      let index = 0;
      let digit = bytes[at] - ZERO;
      for (; digit >>> 0 < 10 && index < 1e8; digit = bytes[++at] - ZERO) index = 10 * index + digit;
      if (digit !== COLON - ZERO || at === start + 1 || index <= previous || at > start + 10) break;
      const isNegative = bytes[++at] === MINUS;
      const from = isNegative ? ++at : at;
      let whole = 0;
      let point = -1;
      for (digit = bytes[at] - ZERO; at < from + 15; digit = bytes[++at] - ZERO) {
        if (digit >>> 0 < 10) whole = 10 * whole + digit;
        else if (digit === POINT - ZERO && point < 0 && at > from) point = at + 1;
        else break;
      }
      if (at === from || (digit !== SPACE - ZERO && digit !== LF - ZERO && digit !== CR - ZERO)) break;
      const size = point < 0 ? whole : whole / POWERS_OF_TEN[at - point];
      indices[stored] = previous = index;
      values[stored++] = isNegative ? -size : size;
      start = at;
    }
    this.at = start;
    return stored;
  }

  /** Reads the words up to the first with a colon, and joins them with spaces. */
  wordsBeforePairs(): string {
    const words: string[] = [];
    while (this.hasWord() && !this.wordAt(this.at).includes(":")) {
      words.push(this.wordAt(this.at));
      this.at = this.#endOfWord(this.at);
    }
    return words.join(" ");
  }

  /** The word that starts at `start`. */
  wordAt(start: number): string {
    return this.#decoder.decode(this.#bytes.subarray(start, this.#endOfWord(start)));
  }

  #endOfWord(start: number): number {
    let end = start;
    while (!this.#endsWord(end)) end++;
    return end;
  }

  #endsWord(at: number): boolean {
    if (at >= this.#bytes.length) return true;
    const byte = this.#bytes[at];
    return byte === LF || byte === CR || byte === HASH || this.#blankAt(at) > 0;
  }

  /** The bytes of a space, a tab, a no-break space (from a web page) or a byte-order mark (from joined files), else 0. */
  #blankAt(at: number): number {
    const bytes = this.#bytes;
    const byte = at < bytes.length ? bytes[at] : 0;
    if (byte < 0x80) return byte === SPACE || byte === TAB ? 1 : 0;
    if (byte === 0xc2 && bytes[at + 1] === 0xa0) return 2;
    return byte === 0xef && bytes[at + 1] === 0xbb && bytes[at + 2] === 0xbf ? 3 : 0;
  }
}

/** Upper bounds on the rows and stored values, so that the arrays are allocated once. */
export function countCapacity(bytes: Uint8Array): { rows: number; entries: number } {
  // Four bytes at a time. Subtracting 1 from each byte with its top bit set clears that bit only where the byte was 0.
  const zeroBytes = (word: number): number => ~(((word | 0x80808080) - 0x01010101) | word) & 0x80808080;
  const countOf = (marks: number): number => Math.imul(marks >>> 7, 0x01010101) >>> 24;
  const skipped = -bytes.byteOffset & 3;
  const words =
    bytes.length < 8 ? [] : new Int32Array(bytes.buffer, bytes.byteOffset + skipped, (bytes.length - skipped) >>> 2);
  // Each byte outside the words may be either.
  let rows = 8;
  let entries = 8;
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    entries += countOf(zeroBytes(word ^ (COLON * 0x01010101)));
    rows += countOf(zeroBytes(word ^ (LF * 0x01010101)) | zeroBytes(word ^ (CR * 0x01010101)));
  }
  return { rows, entries };
}
