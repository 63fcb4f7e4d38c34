import { encodingOf, type TextOrBytes, toBytes } from "./text.js";

const HEAD_LENGTH = 2 ** 16;
const LABEL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
/** A value may be malformed, a decimal comma included, so that the LIBSVM reader gets to say what is wrong. */
const PAIR = /^([+-]?\d+|qid):[^:;|,"]*(,\d*)?$/;
const TIME = /^\d\d?:[0-5]\d(,|$)/;

/** "times" is a line such as `1 12:30`, which both formats could hold. */
type LineKind = "pairs" | "times" | "label" | "other";

/** Tells the formats apart by the first lines. Damaged LIBSVM text counts as LIBSVM, and all else as CSV. */
export function detectFormat(input: TextOrBytes): "csv" | "libsvm" {
  const lines = headOf(input)
    .split(/[\r\n]+/)
    .map((line) => (line.trimStart().startsWith("#") ? "" : line.trim()))
    .filter((line) => line !== "" && line !== "\x1a")
    .slice(0, 50);
  const kinds = lines.map(kindOf);
  const count = (kind: LineKind): number => kinds.filter((found) => found === kind).length;
  const startsWell = kinds[0] === "pairs" && LABEL.test(lines[0].split(/\s/, 1)[0]);
  // A header above one column of scores, such as 3:1, is a table.
  const isScores = kinds[0] === "other" && !lines.some((line) => /:\S* \d+:/.test(line.slice(0, 200)));
  const isMostlyPairs = count("pairs") > count("other") + count("times") && !isScores;
  return startsWell || count("other") === 0 || isMostlyPairs ? "libsvm" : "csv";
}

function headOf(input: TextOrBytes): string {
  if (typeof input === "string") return input.slice(0, HEAD_LENGTH);
  const bytes = toBytes(input).subarray(0, HEAD_LENGTH);
  return new TextDecoder(encodingOf(bytes, false)).decode(bytes);
}

function kindOf(line: string): LineKind {
  const [first, ...rest] = line
    .split("#", 1)[0]
    .trim()
    .replace(/(\s\d+:)\s+(?=[+-]?[\d.])/g, "$1+")
    .split(/\s+/);
  if (rest.length === 0 && LABEL.test(first)) return "label";
  const pairs = [first, ...rest].filter((word) => PAIR.test(word));
  const isDelimited = /[,;|]/.test(first) && !/^[+-]?\d+(,[+-]?\d+)*$/.test(first);
  if (pairs.length === 0 || isDelimited || 2 * pairs.length < rest.length) return "other";
  if (!pairs.every((pair) => TIME.test(pair))) return "pairs";
  return LABEL.test(first) && pairs.length === rest.length && !line.includes(",") ? "times" : "other";
}
