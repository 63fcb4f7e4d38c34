import { describe, type Rule, remedy } from "@svm/linalg";
import { textDecoder } from "@svm/linalg/internal";
import type { FileWarning } from "@svm/table/internal";
import { analyse } from "chardet";
import { lineWarning } from "./at-line.js";

/** chardet takes about a millisecond for each kilobyte. */
const SAMPLE_BYTES = 4096;
const CONTEXT_BYTES = 20;
const LF = 10;
const CELL_ENDS: ReadonlySet<number> = new Set([9, LF, 13, 34, 44, 59]);

/** On a table's few words chardet takes Western text for Central European, Baltic or Turkish, so those must be named. */
const CANDIDATES = /^(ISO-8859-[17]$|windows-125[1236]|KOI8|Shift_JIS|EUC|GB|Big5)/;
/** chardet gives this to an encoding that the bytes allow, but that nothing speaks for. */
const NO_EVIDENCE = 10;

/** On a few words chardet gives wrong encodings up to about 60, and the right one of a sentence over 80. */
const SURE = 80;

export interface Encoding {
  readonly encoding: string;
  /** Whether it is a guess that may well be wrong. */
  readonly isUnsure: boolean;
}

export const UTF8: Encoding = { encoding: "utf-8", isUnsure: false };

/**
 * The encoding that a byte-order mark names, else `declared`, else the one that chardet finds.
 * `isWhole`: whether the bytes are all of the input, and so cannot end in the middle of a character.
 */
export function encodingOf(bytes: Uint8Array, isWhole: boolean, declared?: string): Encoding {
  const isMarked = (label: string): boolean =>
    textDecoder(label, { ignoreBOM: true }).decode(bytes.subarray(0, 3))[0] === "\ufeff";
  const named = ["utf-8", "utf-16le", "utf-16be"].find(isMarked) ?? declared;
  if (named) return { encoding: named, isUnsure: false };
  const matches = analyse(sampleOf(bytes, isWhole));
  // chardet lists UTF-8 only for bytes that are valid, or nearly so, which text in another encoding hardly ever is.
  if (matches.some(({ name }) => name === "UTF-8")) return UTF8;
  const best = matches.find(({ name, confidence }) => confidence > NO_EVIDENCE && CANDIDATES.test(name));
  const isSure =
    best && best.confidence >= SURE && matches.every((other) => other === best || other.confidence < best.confidence);
  return { encoding: best?.name ?? "windows-1252", isUnsure: !isSure };
}

/** A warning for the first characters that may be wrong: any but ASCII if the encoding is unsure, and else lost ones. */
export function doubtEncoding(
  text: string,
  firstLine: number,
  { encoding, isUnsure }: Encoding,
): FileWarning | undefined {
  const at = isUnsure ? text.search(/[\x80-\uffff]/) : text.indexOf("\ufffd");
  if (at < 0) return undefined;
  const above = text.slice(0, at).split(/\r\n?|\n/);
  const found = describe(above[above.length - 1].slice(-10) + text.slice(at, at + 20).split(/[\r\n]/)[0]);
  const cause = isUnsure
    ? `the file is not UTF-8, and its encoding was guessed to be ${encoding}, which gives ${found}.`
    : `${found} has a character that was lost or is not valid ${encoding}.`;
  const name = remedy("If that is wrong, save the file as UTF-8, or name its encoding", "encoding");
  return lineWarning("DOUBTFUL_ENCODING", firstLine + above.length - 1, cause, name);
}

/** The first cells that are not ASCII, wherever they are. All other bytes are alike in every candidate. */
function sampleOf(bytes: Uint8Array, isWhole: boolean): Uint8Array {
  const sample: number[] = [];
  let at = 0;
  for (let next = nextNonAscii(bytes, 0); next >= 0 && sample.length < SAMPLE_BYTES; next = nextNonAscii(bytes, at)) {
    const earliest = Math.max(at, next - CONTEXT_BYTES);
    for (at = next; at > earliest && !CELL_ENDS.has(bytes[at - 1]); ) at--;
    while (at < bytes.length && sample.length < SAMPLE_BYTES && !CELL_ENDS.has(bytes[at])) sample.push(bytes[at++]);
    if (at < bytes.length ? sample.length < SAMPLE_BYTES : isWhole) sample.push(LF);
  }
  return Uint8Array.from(sample);
}

/** Four bytes at a time, since a large file often has none. */
function nextNonAscii(bytes: Uint8Array, from: number): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = from;
  for (const last = bytes.length - 4; at <= last && (view.getInt32(at) & 0x80808080) === 0; ) at += 4;
  for (; at < bytes.length; at++) if (bytes[at] >= 0x80) return at;
  return -1;
}

export const ENCODING: Rule = {
  expected: 'the name of an encoding, such as "utf-8" or "shift_jis"',
  accepts(label) {
    try {
      return typeof label === "string" && textDecoder(label).encoding !== "";
    } catch {
      return false;
    }
  },
};
