import { isCode } from "./numbers.js";

/** In this letter case alone: "Na" is sodium and "Nan" is a name. */
export const PLAIN_MISSING: ReadonlySet<string> = new Set([
  "",
  "?",
  "NA",
  "na",
  "N/A",
  "n/a",
  "NaN",
  "nan",
  "null",
  "NULL",
]);
/** What databases and spreadsheets write for no value, in any letter case. */
export const MISSING_MARKERS: readonly string[] = [
  "n/a",
  "#n/a",
  "#na",
  "<na>",
  "null",
  "(null)",
  "\\n",
  "#div/0!",
  "#value!",
  "#ref!",
  "#name?",
  "#num!",
  "#null!",
  "#spill!",
  "#calc!",
  "#error!",
];
const MARKERS: ReadonlySet<string> = new Set(MISSING_MARKERS);
const AMONG_VALUES: ReadonlySet<string> = new Set(["none", "-", "--", "–", "—", ".", "na", "nan", "-nan", "n.a."]);

/** The user's additions to the words for a missing value, in any letter case, and exceptions to them. */
export interface Words {
  readonly missing?: readonly string[];
  readonly notMissing?: readonly string[];
}

/** A value that a file declares for a category, such as NA, is a value, unless the user lists it as missing. */
export function withDeclaredValues(words: Words, categories: Iterable<readonly unknown[]>): Words {
  const usual = new MissingWords();
  const listed = new Set(words.missing?.map((word) => word.trim().toLowerCase()));
  const isKept = (value: unknown): value is string =>
    typeof value === "string" && usual.has(value) && !listed.has(value.toLowerCase());
  const kept = [...categories].flatMap((values) => values.filter(isKept)).filter(Boolean);
  const notMissing = kept.length === 0 ? words.notMissing : [...new Set([...(words.notMissing ?? []), ...kept])];
  return { missing: words.missing, notMissing };
}

/** The words that mean no value. */
export class MissingWords {
  /** Whether one of them, like -999, could be taken for a number. */
  readonly hasNumbers: boolean;
  /** Those that are numbers, which are missing however a cell spells them: -999, -999.0 or -9.99e2. */
  readonly numbers: ReadonlySet<number>;
  readonly #more: ReadonlySet<string>;
  readonly #kept: ReadonlySet<string>;

  constructor({ missing: more = [], notMissing: kept = [] }: Words = {}) {
    this.#kept = new Set(kept.filter(Boolean));
    this.#more = new Set(more.map((word) => word.trim().toLowerCase()));
    this.hasNumbers = more.some((word) => /\d|inf/i.test(word) && !MARKERS.has(word));
    this.numbers = new Set(more.filter((word) => /^[\d\s.e+-]*\d\s*$/i.test(word) && !isCode(word)).map(Number));
  }

  /** Checks only the plain words and the caller's. A saved model lists any other words that its training data used. */
  lists(cell: string): boolean {
    return (PLAIN_MISSING.has(cell) || this.#more.has(cell.toLowerCase())) && !this.#kept.has(cell);
  }

  /** In any column. */
  has(cell: string): boolean {
    return (
      this.lists(cell) || ((MARKERS.has(cell.toLowerCase()) || /^Na[T]$|^NAN$/.test(cell)) && !this.#kept.has(cell))
    );
  }

  /** In a column of numbers or dates, where "None" cannot be a category. */
  hasAmongValues(cell: string): boolean {
    return this.has(cell) || (AMONG_VALUES.has(cell.toLowerCase()) && !this.#kept.has(cell));
  }
}
