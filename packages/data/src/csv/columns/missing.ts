const ALWAYS = ["", "?", "n/a", "#n/a", "#na", "<na>", "null", "(null)", "\\n"];
const SPREADSHEET_ERRORS = ["#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#error!"];
/** "Na" is sodium and "Nan" is a name. */
const IN_THIS_CASE: ReadonlySet<string> = new Set(["NA", "na", "NaN", "nan", "NAN", "NaT"]);
const AMONG_VALUES: ReadonlySet<string> = new Set(["none", "-", "--", "–", "—", ".", "na", "nan", "-nan", "n.a."]);

/** The words that mean no value. */
export class MissingWords {
  /** Whether one of them, like -999, could be taken for a number. */
  readonly hasNumbers: boolean;
  readonly #words: ReadonlySet<string>;

  readonly #kept: ReadonlySet<string>;

  constructor(more: readonly string[] = [], kept: readonly string[] = []) {
    this.#kept = new Set(kept.filter(Boolean));
    this.#words = new Set([...ALWAYS, ...SPREADSHEET_ERRORS, ...more.map((word) => word.trim().toLowerCase())]);
    this.hasNumbers = more.some((word) => /\d/.test(word));
  }

  /** In any column. */
  has(cell: string): boolean {
    return (IN_THIS_CASE.has(cell) || this.#words.has(cell.toLowerCase())) && !this.#kept.has(cell);
  }

  /** In a column of numbers or dates, where "None" cannot be a category. */
  hasAmongValues(cell: string): boolean {
    return this.has(cell) || (AMONG_VALUES.has(cell.toLowerCase()) && !this.#kept.has(cell));
  }
}
