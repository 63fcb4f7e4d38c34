// A cell that holds a vector, such as an embedding.

import { describe, isList } from "@svm/linalg";
import { insideList } from "../cells/lists.js";
import { readNumber } from "../cells/numbers.js";
import { isWordList } from "../cells/values.js";
import type { Claim, ColumnType, Evidence } from "./column-type.js";

export const VECTOR: ColumnType<"vector"> = {
  gives: "vector",
  formatRules: {},
  read(cell) {
    const entries = entriesOf(cell);
    return entries && firstBadEntry(entries) < 0 ? (entries as ArrayLike<number>) : undefined;
  },
  expected: () => "a vector of finite numbers, such as [0.1, 0.2]",
  fault(cell) {
    const entries = entriesOf(cell);
    if (!entries) return undefined;
    const bad = firstBadEntry(entries);
    if (entries[bad] === "...") return 'it was shortened with "..." when it was printed. Save it whole, as JSON';
    return `entry ${bad} is ${describe(entries[bad])}`;
  },
};

export function claimVector({ survey, values }: Evidence<object>): Claim<object> | undefined {
  if (survey.words.count === 0) return undefined;
  const cells = values();
  return 2 * cells.filter(isVector).length > cells.length || arePrintedVectors(cells) ? { format: {} } : undefined;
}

const isNumeral = (word: string): boolean => Number.isFinite(Number(word)) && /\d/.test(word);
const toEntry = (word: string): unknown => (isNumeral(word) ? Number(word) : word.trim());

/** An array of numbers or of their text, or text in brackets that starts with a number. */
function isVector(cell: unknown): boolean {
  if (typeof cell === "string") return /^\s*\[\s*[+-]?\.?\d[^[\]]*\]\s*$/.test(cell);
  return (
    isList(cell) &&
    (typeof cell[0] === "number" ||
      (isWordList(cell) && cell.some((entry) => entry.includes(".")) && cell.every(isNumeral)))
  );
}

const SAMPLE_CELLS = 50;

/** Fewer whole numbers with no brackets could be a date, a telephone number or a card's. */
const FEWEST_BARE_WHOLES = 8;

/** Other brackets also hold sets and amounts such as (1,200), so there most cells must have the same number of entries. */
function arePrintedVectors(cells: readonly unknown[]): boolean {
  const sample = cells.slice(0, SAMPLE_CELLS);
  const fewestBare = sample.some((cell) => typeof cell === "string" && cell.split(".", 3).length > 2)
    ? 3
    : FEWEST_BARE_WHOLES;
  const lengths = sample.map((cell) => {
    if (typeof cell !== "string" || readNumber(cell)) return 0;
    const entries = entriesOf(cell) ?? [];
    const isLong = insideList(cell) !== undefined || entries.length >= fewestBare;
    return isLong && typeof entries[0] === "number" && typeof entries[1] === "number" ? entries.length : 0;
  });
  const median = lengths.toSorted((a, b) => a - b)[lengths.length >> 1];
  return median > 0 && lengths.filter((length) => length === median).length >= 0.8 * lengths.length;
}

const BARE_VECTOR = /^[+-]?[\d.][\d.e+-]*[\s,;|][\d\s,;|.e+-]+$/i;

/** The entries of an array or of its text. JSON parts them by commas, and NumPy by spaces. */
function entriesOf(cell: unknown): ArrayLike<unknown> | undefined {
  if (isWordList(cell)) return cell.map(toEntry);
  if (typeof cell !== "string") return isList(cell) ? cell : undefined;
  const inner = insideList(cell) ?? BARE_VECTOR.exec(cell.trim())?.[0];
  if (inner === undefined) return undefined;
  return inner === "" ? [] : inner.split(/[;|]/.exec(inner)?.[0] ?? (inner.includes(",") ? "," : /\s+/)).map(toEntry);
}

function firstBadEntry(entries: ArrayLike<unknown>): number {
  for (let k = 0; k < entries.length; k++) if (!Number.isFinite(entries[k])) return k;
  return -1;
}
