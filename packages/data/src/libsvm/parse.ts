import { BOOLEAN, CsrMatrix, checkOptions, describe, MAX_SIZE, remedy, SvmError } from "@svm/linalg";
import { isCode } from "@svm/table/internal";
import { lineError } from "../at-line.js";
import type { TextOrBytes } from "../text.js";
import { badLabel, badPair, badValue } from "./messages.js";
import { countCapacity, Scanner } from "./scanner.js";
import { toUtf8 } from "./utf8.js";

/** For reading and writing LIBSVM text. */
export interface LibsvmOptions {
  /** Whether the first column has index 0. Give a test file the value that its training file was read with. */
  readonly zeroBased?: boolean;
}

/** Rows and their labels, from LIBSVM text. */
export interface LibsvmData {
  readonly X: CsrMatrix;
  readonly y: number[];
  /** The index base that was used. */
  readonly zeroBased: boolean;
  /** Each row's `qid`, if the text has them. */
  readonly groups?: number[];
}

/** Rows with any number of labels each, from lines such as `1,4 3:0.5`. */
export interface MultiLabelData extends Omit<LibsvmData, "y"> {
  readonly y: number[][];
}

/** A list of many more labels would end the process. */
const MAX_ROWS = 100_000_000;
const QID = Uint8Array.from("qid:", (letter) => letter.charCodeAt(0));

/** Reads `label index:value …` lines. Unless told, it takes the indices to count from 1 if there is no index 0. */
export function parseLibsvm(input: TextOrBytes, options?: LibsvmOptions & { readonly multiLabel?: false }): LibsvmData;
/** With `multiLabel`, a line starts with any number of labels, parted by commas. */
export function parseLibsvm(input: TextOrBytes, options: LibsvmOptions & { readonly multiLabel: true }): MultiLabelData;
export function parseLibsvm(
  input: TextOrBytes,
  options: LibsvmOptions & { readonly multiLabel?: boolean } = {},
): LibsvmData | MultiLabelData {
  const { zeroBased, multiLabel } = checkOptions("parseLibsvm", options, { zeroBased: BOOLEAN, multiLabel: BOOLEAN });
  const bytes = toUtf8(input);
  const { data } = multiLabel ? readLines(bytes, zeroBased, 1, readLabels) : parseLines(bytes, zeroBased, 1);
  if (data.y.length === 0) throw noRows();
  return data;
}

export function noRows(): SvmError {
  return new SvmError("INVALID_FILE", "There are no rows: the input is empty, or has only comments.");
}

/** Reads whole lines, of which the first is number `firstLine`. */
export function parseLines(
  bytes: Uint8Array,
  declared: boolean | undefined,
  firstLine: number,
): { data: LibsvmData; nextLine: number } {
  return readLines(bytes, declared, firstLine, readLabel);
}

function readLines<Target>(
  bytes: Uint8Array,
  declared: boolean | undefined,
  firstLine: number,
  readTarget: (scanner: Scanner) => Target,
): { data: Omit<LibsvmData, "y"> & { readonly y: Target[] }; nextLine: number } {
  const capacity = countCapacity(bytes);
  // A CR LF counts as two.
  if (capacity.rows > 2 * MAX_ROWS + 8) throw tooManyRows();
  const scanner = new Scanner(bytes);
  scanner.line = firstLine;
  const indptr = new Int32Array(capacity.rows + 1);
  const indices = new Int32Array(capacity.entries);
  const values = new Float64Array(capacity.entries);
  const y: Target[] = [];
  const groups: number[] = [];
  do {
    if (!scanner.hasWord()) continue;
    if (y.push(readTarget(scanner)) > MAX_ROWS) throw tooManyRows();
    if (scanner.hasWord() && scanner.skips(QID)) groups.push(readGroup(scanner));
    if (groups.length > 0 && groups.length < y.length)
      throw lineError(scanner.line, "some rows have a qid and others have none. Give one to every row, or to none.");
    indptr[y.length] = readPairs(scanner, indices, values, indptr[y.length - 1], declared === false ? 1 : 0);
  } while (scanner.nextLine());

  const stored = indptr[y.length];
  const columns = indices.subarray(0, stored);
  const zeroBased = declared ?? columns.includes(0);
  const base = zeroBased ? 0 : 1;
  let cols = 0;
  for (let at = 0; at < stored; at++) {
    columns[at] -= base;
    if (columns[at] >= cols) cols = columns[at] + 1;
  }
  const X = new CsrMatrix(y.length, cols, indptr.slice(0, y.length + 1), columns, values.subarray(0, stored));
  return { data: { X, y, zeroBased, ...(groups.length > 0 && { groups }) }, nextLine: scanner.line };
}

function tooManyRows(): SvmError {
  const remedies = [remedy("Take fewer"), remedy("Read them in batches", "parseLibsvmStream")];
  return new SvmError("TOO_LARGE", `The text is over the limit of ${MAX_ROWS} lines.`, remedies);
}

function readLabel(scanner: Scanner): number {
  const start = scanner.at;
  const label = scanner.number();
  if (Math.abs(label) >= 2 ** 53 && Number.isFinite(label) && losesDigits(scanner.wordAt(start)))
    throw lineError(
      scanner.line,
      `the label ${scanner.wordAt(start)} has more digits than a number holds. Number the classes, or use CSV.`,
    );
  // Adding 0 turns −0 into 0, so that the two are one class.
  if (Number.isFinite(label)) return label + 0;
  const word = scanner.wordAt(start);
  scanner.at = start;
  const isList = /^[+-]?\d+(, ?[+-]?\d+)+$/.test(scanner.wordsBeforePairs());
  const hasPairs = scanner.hasWord() && scanner.index() >= 0;
  if (!isList || !hasPairs) throw lineError(scanner.line, badLabel(word, hasPairs));
  const cause = `${describe(word)} lists several labels, and multi-label data is not supported unless it is asked for. A decimal label needs a point, not a comma.`;
  throw lineError(scanner.line, cause, remedy("If rows have several labels, say so", "multiLabel", true));
}

/** Whether a whole number would be rounded, and so could become another class's label. */
function losesDigits(word: string): boolean {
  return isCode(word) && String(Number(word)) !== word && BigInt(Number(word)) !== BigInt(word);
}

function readLabels(scanner: Scanner): number[] {
  const text = scanner.wordsBeforePairs();
  const words = text === "" ? [] : text.replace(/,$/, "").split(/ ?, ?/);
  if (words.every((word) => /^[+-]?\d{1,15}(\.0*)?$/.test(word)))
    return [...new Set(words.map((word) => Number(word) + 0))];
  throw lineError(scanner.line, `${describe(text)} is not a list of whole numbers. A line looks like "1,4 3:0.5 7:2".`);
}

function readGroup(scanner: Scanner): number {
  const start = scanner.at - QID.length;
  const group = scanner.number();
  if (Number.isSafeInteger(group)) return group;
  throw lineError(scanner.line, badPair(scanner.wordAt(start)));
}

/** Stores the line's pairs from position `first`, and returns the position after them. */
function readPairs(
  scanner: Scanner,
  indices: Int32Array,
  values: Float64Array,
  first: number,
  leastIndex: number,
): number {
  let at = first;
  let isRising = true;
  for (; ; at++) {
    at = scanner.plainPairs(indices, values, at, at > first ? indices[at - 1] : leastIndex - 1);
    if (!scanner.hasWord()) break;
    const start = scanner.at;
    const index = scanner.index();
    if (index < 0) throw lineError(scanner.line, badPair(scanner.wordAt(start)));
    // As in LIBSVM, blanks may follow the colon.
    scanner.hasWord();
    const value = scanner.number();
    if (!Number.isFinite(value)) throw lineError(scanner.line, badValue(scanner.wordAt(start)));
    if (index >= MAX_SIZE)
      throw lineError(scanner.line, `index ${index} is over the limit of ${MAX_SIZE - 1}. Hash into fewer columns.`);
    if (index < leastIndex) {
      const zeroBased = remedy("Read both the training and the test file as zero-based", "zeroBased", true);
      throw lineError(scanner.line, "found index 0, but the indices were expected to count from 1.", zeroBased);
    }
    if (at > first && index <= indices[at - 1]) isRising = false;
    indices[at] = index;
    values[at] = value;
  }
  if (!isRising) {
    const duplicate = indices
      .slice(first, at)
      .sort()
      .find((index, k, sorted) => index === sorted[k - 1]);
    if (duplicate !== undefined)
      throw lineError(scanner.line, `duplicate index ${duplicate}. Keep one value, or add them.`);
  }
  return at;
}
