import { remedy, SvmError, type Warning } from "@svm/linalg";
import { doubtEncoding, UTF8 } from "./encoding.js";
import { checkMemory } from "./limits.js";
import { decoderFor, decodeWhole, type TextOrBytes, toBytes } from "./text.js";

/** V8's longest string is a little over this. */
const MAX_TEXT_BYTES = 500 * 2 ** 20;

export function checkTextSize(bytes: number, subject: string): void {
  if (bytes > MAX_TEXT_BYTES)
    throw new SvmError("TOO_LARGE", `${subject} is over the limit of 500 MB.`, [remedy("Take fewer rows")]);
}

/** For a format that is read as one string. */
export function wholeText(input: TextOrBytes, encoding: string | undefined): { text: string; warnings: Warning[] } {
  const source = typeof input === "string" ? input : toBytes(input);
  checkTextSize(source.length, "The input");
  checkMemory(source.length, 0, 0);
  const decoder = typeof source === "string" ? undefined : decoderFor(source, true, encoding);
  const text = decoder ? decodeWhole(decoder, source as Uint8Array) : (source as string);
  const doubt = doubtEncoding(text, 1, decoder ?? UTF8);
  return { text, warnings: doubt ? [doubt] : [] };
}
