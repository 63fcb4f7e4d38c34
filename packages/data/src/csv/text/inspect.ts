// Signs that text is not a table, or was decoded wrongly.

import { describe, type Remedy, remedy, SvmError } from "@svm/linalg";
import { lineWarning } from "../../at-line.js";
import type { CsvWarning } from "../data.js";
import type { CsvOptions } from "../options.js";
import { type Block, countOf } from "./blocks.js";

export function refuseOtherFormats(text: string, { separator }: CsvOptions): void {
  const start = text.slice(0, 4096).trimStart();
  const refuse = (found: string, ...remedies: Remedy[]): never => {
    throw new SvmError("INVALID_FILE", `The input is ${found}`, remedies);
  };
  const isControl = (character: string): boolean => character < " " && !`\t\n\v\f\x1b${separator}`.includes(character);
  if ([...start].filter(isControl).length > 1 + start.length / 50) {
    refuse("binary data, not text. Save the table as CSV.", remedy("If it is text, name its encoding", "encoding"));
  }
  if (separator !== undefined) return;
  if (/^(\{\s*["}]|\[\s*([[{\]"]|-?[\d.]+\s*,))/.test(start))
    refuse("JSON, not CSV.", remedy("If it has an object for each row, read it as that", "parseJsonl"));
  if (/^@(relation|attribute)\s/im.test(start) && /^[%@]/.test(start))
    refuse("ARFF, not CSV.", remedy("Read it as that", "parseArff"));
  if (/^<(\?xml|!doctype|html|table)/i.test(start)) refuse("HTML or XML, not CSV. Save the table as CSV.");
  if (/^[+-]?[\d.]+( +\d+:[\d.e+-]+){3}/.test(start)) {
    refuse(
      "LIBSVM text, not CSV.",
      remedy("Read it as that", "parseLibsvm"),
      remedy("If it is a table, name the separator", "separator", " "),
    );
  }
}

/** Returns a warning for the block's first characters that are likely to be wrong. */
export function doubtEncoding(block: Block, encoding: string, options: CsvOptions): CsvWarning | undefined {
  const isGuess = encoding === "windows-1252" && options.encoding === undefined;
  // Western words have an accent here and there. Other scripts, read as Windows-1252, have little else.
  const at = block.text.search(isGuess ? /[\x80-\x9f\xa1-\uffff]{3}/ : /\ufffd/);
  if (at < 0) return undefined;
  const line = block.line + countOf("\n", block.text.slice(0, at));
  const found = describe(block.text.slice(at, at + 20).split("\n")[0]);
  const cause = isGuess
    ? `the file is not UTF-8, and read as Windows-1252 it has the unlikely text ${found}`
    : `${found} starts with a character that was lost or is not valid ${encoding}`;
  return lineWarning(
    "DOUBTFUL_ENCODING",
    line,
    `${cause}. Save the file as UTF-8.`,
    remedy("Name its encoding", "encoding"),
  );
}
