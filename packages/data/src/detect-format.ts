import { textDecoder } from "@svm/linalg/internal";
import { encodingOf } from "./encoding.js";
import { type TextOrBytes, toBytes } from "./text.js";

const HEAD_LENGTH = 2 ** 16;
const LABEL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
/** A value may be malformed, a decimal comma included, so that the LIBSVM reader gets to say what is wrong. */
const PAIR = /^([+-]?\d+|qid):[^:;|,"]*(,\d*)?$/;
/** Several labels with blanks after their commas, and then a pair. */
const LABEL_LIST = /^[+-]?\d+(?:, *[+-]?\d+)+(?= +\d+:[^,]*$)/;
const TIME = /^\d\d?:[0-5]\d(,|$)/;

/** "times" is a line such as `1 12:30`, which both formats could hold. */
type LineKind = "pairs" | "times" | "label" | "other";

/** A format of data files. Parquet and workbooks are not read by the functions of this package. */
export type DataFormat = "csv" | "libsvm" | "jsonl" | "arff" | "npy" | "parquet" | "xlsx";

/** Tells all the formats apart by their first bytes or lines. Any zip archive counts as a workbook. */
export function identifyFormat(input: TextOrBytes): DataFormat {
  const magic = typeof input === "string" ? "" : String.fromCharCode(...toBytes(input).subarray(0, 6));
  if (magic === "\x93NUMPY") return "npy";
  if (magic.startsWith("PK\x03\x04")) return "xlsx";
  const ending = typeof input === "string" ? "" : String.fromCharCode(...toBytes(input).subarray(-4));
  if (magic.startsWith("PAR1") && (magic[4] === "\x15" || ending === "PAR1")) return "parquet";
  const head = headOf(input).trimStart();
  if (
    /^(\{\s*["}]|\[\s*[{\]])/.test(head.replace(/^(?:(?:```|\/\/|#).*\s+)+/, "").replace(/^\{\s*'(?=[^']*'\s*:)/, '{"'))
  )
    return "jsonl";
  const content = head.split(/[\r\n]+/).find((line) => !/^\s*(%|$)/.test(line));
  const isArff = content === undefined ? head.startsWith("%") : /^\s*@(relation|attribute)\s/i.test(content);
  return isArff ? "arff" : detectFormat(input);
}

/** Tells CSV from LIBSVM text by the first lines. Damaged LIBSVM text counts as LIBSVM, and all else as CSV. */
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
  return textDecoder(encodingOf(bytes, false).encoding).decode(bytes);
}

function kindOf(line: string): LineKind {
  const [first, ...rest] = line
    .split("#", 1)[0]
    .trim()
    .replace(LABEL_LIST, (labels) => labels.replace(/\s/g, ""))
    .replace(/(\s\d+:)\s+(?=[+-]?[\d.])/g, "$1+")
    .split(/\s+/);
  if (rest.length === 0 && LABEL.test(first)) return "label";
  const pairs = [first, ...rest].filter((word) => PAIR.test(word));
  const isDelimited = /[,;|]/.test(first) && !/^[+-]?\d+(,[+-]?\d+)*$/.test(first);
  if (pairs.length === 0 || isDelimited || 2 * pairs.length < rest.length) return "other";
  if (!pairs.every((pair) => TIME.test(pair))) return "pairs";
  return LABEL.test(first) && pairs.length === rest.length && !line.includes(",") ? "times" : "other";
}
