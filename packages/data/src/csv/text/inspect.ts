// Signs that text is not a table.

import { type Remedy, remedy, SvmError } from "@svm/linalg";
import type { CsvOptions } from "../options.js";
import { isFastText } from "./fasttext.js";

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
  if (isFastText(start)) refuse("in fastText's format, which cannot be streamed.", remedy("Read it whole", "parseCsv"));
  if (/^<(\?xml|!doctype|html|table)/i.test(start)) refuse("HTML or XML, not CSV. Save the table as CSV.");
  if (/^[+-]?[\d.]+( +\d+:[\d.e+-]+){3}/.test(start)) {
    refuse(
      "LIBSVM text, not CSV.",
      remedy("Read it as that", "parseLibsvm"),
      remedy("If it is a table, name the separator", "separator", " "),
    );
  }
}
