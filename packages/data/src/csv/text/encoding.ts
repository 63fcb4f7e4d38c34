import { SvmError } from "@svm/linalg";
import { refuseCompressed, startsWith, utf16Encoding } from "../../text.js";

export const PIECE_LENGTH = 2 ** 20;

const BINARY_FORMATS: readonly (readonly [string, string])[] = [
  ["PK\x03\x04", "a zip archive, such as an .xlsx or .ods workbook"],
  ["\xd0\xcf\x11\xe0", "an Office file, such as an .xls workbook"],
  ["PAR1\x15", "a Parquet file"],
  ["%PDF-", "a PDF file"],
  ["SQLite format 3\0", "an SQLite database"],
];

/** Windows-1252's characters for bytes 0x80 to 0x9f, which some Node versions decode as Latin-1's control codes. */
const WINDOWS_CHARACTERS = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

/** Turns bytes into text, in the encoding that `start` shows. */
export class Decoder {
  readonly encoding: string;
  readonly #decoder: TextDecoder;

  constructor(start: Uint8Array, isWhole: boolean, declared: string | undefined) {
    const binary = BINARY_FORMATS.find(([mark]) => String.fromCharCode(...start.subarray(0, mark.length)) === mark);
    if (binary) throw new SvmError("INVALID_FILE", `The input is ${binary[1]}, not text. Save the table as CSV.`);
    refuseCompressed(start);
    this.#decoder = new TextDecoder(markedEncoding(start) ?? declared ?? guessEncoding(start, isWhole));
    this.encoding = this.#decoder.encoding;
  }

  *decode(bytes: Uint8Array): Generator<string> {
    for (const piece of piecesOf(bytes)) {
      const text = this.#decoder.decode(piece, { stream: true });
      yield this.encoding === "windows-1252"
        ? text.replace(/[\x80-\x9f]/g, (code) => WINDOWS_CHARACTERS[code.charCodeAt(0) - 0x80])
        : text;
    }
  }

  end(): string {
    return this.#decoder.decode();
  }
}

function* piecesOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let from = 0; from < bytes.length; from += PIECE_LENGTH) yield bytes.subarray(from, from + PIECE_LENGTH);
}

function markedEncoding(bytes: Uint8Array): string | undefined {
  return startsWith(bytes, [0xef, 0xbb, 0xbf]) ? "utf-8" : utf16Encoding(bytes);
}

/** `isWhole`: whether the bytes are all there is, and so cannot end in the middle of a character. */
export function guessEncoding(bytes: Uint8Array, isWhole: boolean): string {
  return markedEncoding(bytes) ?? unmarkedUtf16(bytes) ?? (isUtf8(bytes, isWhole) ? "utf-8" : "windows-1252");
}

/** Digits and separators have a zero byte in UTF-16, always on the same side. */
function unmarkedUtf16(bytes: Uint8Array): string | undefined {
  const start = bytes.subarray(0, 1024);
  const [even, odd] = [0, 1].map((side) => start.filter((byte, at) => byte === 0 && at % 2 === side).length);
  if (Math.max(even, odd) <= Math.max(start.length / 8, 8 * Math.min(even, odd))) return undefined;
  return odd > even ? "utf-16le" : "utf-16be";
}

function isUtf8(bytes: Uint8Array, isWhole: boolean): boolean {
  const strict = new TextDecoder("utf-8", { fatal: true });
  let sound = 0;
  let piece = bytes;
  try {
    for (piece of piecesOf(bytes)) sound += piece.length - strict.decode(piece, { stream: true }).length;
    if (isWhole) strict.decode();
    return true;
  } catch {
    // A few damaged bytes among sound characters are no reason to garble those.
    const unusual = new TextDecoder().decode(piece).match(/[\x80-\uffff]/g) ?? [];
    const damaged = unusual.filter((character) => character === "\ufffd").length;
    return sound + unusual.length - damaged > damaged;
  }
}
