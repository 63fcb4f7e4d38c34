// A later file for a model of one text. With no header and no numbers, the file alone cannot show what its commas mean.

import type { Schema } from "@svm/table";
import { categoryFinder, MissingWords, nameMatcher } from "@svm/table/internal";
import { isFastText } from "../csv/text/fasttext.js";
import { decodeText } from "../text.js";
import type { FileOptions, TableSource } from "./open.js";

const HEAD_BYTES = 2 ** 16;
const SEPARATORS = ["\t", ",", ";", "|"];

/** The layout of a file with no header and a text on each line, with its label or without. Empty for any other file. */
export function layoutOfTexts(
  { bytes, format }: TableSource,
  schema: Schema,
  given: FileOptions,
  classes?: readonly unknown[],
): FileOptions {
  const [text, ...others] = schema.columns.filter(({ role }) => role !== "target");
  const isTold = given.separator !== undefined || given.header === true || given.skipLines !== undefined;
  if (format !== "csv" || text.type !== "text" || others.length > 0 || isTold) return {};
  const head = decodeText(bytes.subarray(0, bytes.indexOf(10, HEAD_BYTES) + 1 || undefined), {
    encoding: given.encoding,
  });
  const lines = head.split(/[\r\n]+/).filter((line) => /\S/.test(line));
  const cellsOf = (line: string): string[] => line.replaceAll('"', "").split(/[\t,;|]/);
  const match = nameMatcher([text.name]);
  if (lines.length === 0 || isFastText(head) || lines.slice(0, 20).some((line) => match(cellsOf(line)).size > 0))
    return {};
  // After a training file with a header, a line of a few words is more likely a header with other names.
  const isSentence = cellsOf(lines[0]).some((cell) => cell.trim().split(" ").length > 2);
  if (!/^column\d+$/.test(text.name) && given.header !== false && !isSentence) return {};
  const isTextFirst = schema.columns[0] === text;
  const separator = SEPARATORS.find((mark) => partsLabels(mark, lines, isTextFirst, classes));
  return { separator: separator ?? "\t", header: false, skipLines: 0 };
}

/**
 * The model's classes show it, where it has them. Otherwise prose has a space after its commas, and different words before them.
 * A quoted text may span lines, which then lack the mark.
 */
function partsLabels(
  mark: string,
  lines: readonly string[],
  isTextFirst: boolean,
  classes?: readonly unknown[],
): boolean {
  const placeIn = (line: string): number => (isTextFirst ? line.lastIndexOf(mark) : line.indexOf(mark));
  const marked = lines.filter((line) => line.includes(mark));
  if (marked.length < (lines.some((line) => line.includes('"')) ? 0.7 : 1) * lines.length) return false;
  if (mark === "\t") return true;
  const labels = marked.map((line) => (isTextFirst ? line.slice(placeIn(line) + 1) : line.slice(0, placeIn(line))));
  if (classes) {
    const find = categoryFinder(classes.map(String));
    const words = new MissingWords();
    const isLabel = (text: string): boolean => words.has(text) || find(text) !== undefined;
    return 2 * labels.filter((label) => isLabel(label.replaceAll('"', "").trim())).length >= labels.length;
  }
  const isProse = (line: string): boolean => /^.( |$|\d{3}\b)/.test(line.slice(placeIn(line)));
  const areFew = marked.length >= 10 && 4 * new Set(labels).size <= marked.length;
  return areFew || 2 * marked.filter(isProse).length < marked.length;
}
