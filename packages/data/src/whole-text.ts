import { describe, remedy, SvmError, type Warning } from "@svm/linalg";
import { lineWarning } from "./at-line.js";
import { checkMemory } from "./limits.js";
import { decodeText, type TextOrBytes, toBytes } from "./text.js";

/** V8's longest string is a little over this. */
const MAX_TEXT_BYTES = 500 * 2 ** 20;

/** For a format that is read as one string. */
export function wholeText(input: TextOrBytes): { text: string; warnings: Warning[] } {
  const source = typeof input === "string" ? input : toBytes(input);
  if (source.length > MAX_TEXT_BYTES)
    throw new SvmError("TOO_LARGE", "The input is over the limit of 500 MB.", [remedy("Take fewer rows")]);
  checkMemory(source.length, 0, 0);
  const text = typeof source === "string" ? source : decodeText(source);
  const lost = text.indexOf("\ufffd");
  if (lost < 0) return { text, warnings: [] };
  const line = text.slice(0, lost).split("\n").length;
  const cause = `${describe(text.slice(lost, lost + 20))} starts with a character that was lost. Save the file as UTF-8.`;
  return { text, warnings: [lineWarning("DOUBTFUL_ENCODING", line, cause)] };
}
