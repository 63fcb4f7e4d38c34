import { BOOLEAN, checkOptions, numberRule, oneOf, type Rules } from "@svm/linalg";
import { CELL_FORMATS, looseNameKey, STRINGS, type TextOptions } from "@svm/table/internal";
import { ENCODING } from "../encoding.js";

/** Column names match in any letter case and spacing; those that match nothing are ignored. */
export interface CsvOptions extends TextOptions {
  /** One character. A space stands for any run of spaces and tabs. */
  readonly separator?: string;
  /** `false` makes a quote a character like any other. */
  readonly quotes?: boolean;
  readonly header?: boolean;
  /** The number of lines above the table. */
  readonly skipLines?: number;
  /** A `TextDecoder` label. A byte-order mark overrules it. */
  readonly encoding?: string;
  /** Gives every cell as the text that the file has, with `null` only for an empty one. */
  readonly verbatim?: boolean;
  /** Column names that the caller expects. A line that holds some of them is the header. */
  readonly names?: readonly string[];
}

const RULES: Rules<CsvOptions> = {
  separator: {
    expected: "one character other than a quote or a line end",
    accepts: (value) => typeof value === "string" && /^[^"\r\n\0\ufeff]$/.test(value),
  },
  decimal: oneOf(".", ","),
  quotes: BOOLEAN,
  header: BOOLEAN,
  skipLines: numberRule("a whole number ≥ 0", (value) => Number.isSafeInteger(value) && value >= 0),
  dateOrder: oneOf("dmy", "mdy"),
  formats: CELL_FORMATS,
  encoding: ENCODING,
  missing: STRINGS,
  notMissing: STRINGS,
  text: STRINGS,
  verbatim: BOOLEAN,
  numbers: STRINGS,
  names: STRINGS,
};

export function checkCsvOptions(owner: string, options: CsvOptions): CsvOptions {
  return checkOptions(owner, options, RULES);
}

export function nameKeys(names: readonly string[] = []): ReadonlySet<string> {
  return new Set(names.map(looseNameKey).filter((key) => key !== ""));
}
