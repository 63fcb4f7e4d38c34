import {
  BOOLEAN,
  type CellFormat,
  checkOptions,
  type DateOrder,
  type Decimal,
  numberRule,
  oneOf,
  type Rules,
} from "@svm/linalg";
import { CELL_FORMATS, looseNameKey, textDecoder } from "@svm/linalg/internal";
import { WORDS } from "../words-rule.js";

/** Column names match in any letter case and spacing; those that match nothing are ignored. */
export interface CsvOptions {
  /** One character. A space stands for any run of spaces and tabs. */
  readonly separator?: string;
  readonly decimal?: Decimal;
  /** `false` makes a quote a character like any other. */
  readonly quotes?: boolean;
  readonly header?: boolean;
  /** The number of lines above the table. */
  readonly skipLines?: number;
  readonly dateOrder?: DateOrder;
  /** By column, its unit, and the decimal mark and date order to use where its own cells leave them open. */
  readonly formats?: Readonly<Record<string, CellFormat>>;
  /** A `TextDecoder` label. A byte-order mark overrules it. */
  readonly encoding?: string;
  /** More words that mean no value. */
  readonly missing?: readonly string[];
  /** Words that are values, though they would usually mean none, as "NA" for Namibia. */
  readonly notMissing?: readonly string[];
  /** Columns to keep as text. */
  readonly text?: readonly string[];
  /** Gives every cell as the text that the file has, with `null` only for an empty one. */
  readonly verbatim?: boolean;
  /** Columns to read as numbers, however many words they hold. */
  readonly numbers?: readonly string[];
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
  encoding: { expected: 'the name of an encoding, such as "utf-8" or "shift_jis"', accepts: isEncoding },
  missing: WORDS,
  notMissing: WORDS,
  text: WORDS,
  verbatim: BOOLEAN,
  numbers: WORDS,
  names: WORDS,
};

function isEncoding(label: unknown): boolean {
  try {
    return typeof label === "string" && textDecoder(label).encoding !== "";
  } catch {
    return false;
  }
}

export function checkCsvOptions(owner: string, options: CsvOptions): CsvOptions {
  return checkOptions(owner, options, RULES);
}

export function nameKeys(names: readonly string[] = []): ReadonlySet<string> {
  return new Set(names.map(looseNameKey).filter((key) => key !== ""));
}
