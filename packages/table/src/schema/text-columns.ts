// Turns the columns of a file's text into rows of plain cells: numbers, ISO 8601 dates, text and `null`.

import { describe, remedy, SvmError } from "@svm/linalg";
import type { DateOrder } from "../cells/dates.js";
import { findJoiner } from "../cells/joined.js";
import { memoised } from "../cells/memoised.js";
import { MissingWords, type Words } from "../cells/missing.js";
import { nameMatcher, plainText } from "../cells/names.js";
import type { Decimal } from "../cells/numbers.js";
import { Survey, Tally } from "../columns/survey.js";
import type { Cells, TextColumns } from "../columns/table.js";
import type { Doubt, FileSpelling } from "../types/column-type.js";
import { type CellFormat, columnType, formatBeyond, staysText, TYPE_NAMES, type TypeName } from "../types/list.js";
import { inferType, type Reading } from "./infer-type.js";
import { areNamedByUnit } from "./target.js";
import { codeDoubt, type FileWarning, noneDoubt, strayDoubt, warningOf } from "./text-warnings.js";

/** Column names match in any letter case and spacing; those that match nothing are ignored. */
export interface TextOptions extends Words {
  readonly decimal?: Decimal;
  readonly dateOrder?: DateOrder;
  /** By column, its unit, and the decimal mark and date order to use where its own cells leave them open. */
  readonly formats?: Readonly<Record<string, CellFormat>>;
  /** Columns to keep as text. */
  readonly text?: readonly string[];
  /** Columns to read as numbers, however many words they hold. */
  readonly numbers?: readonly string[];
}

/** What the front ends know besides. */
export interface TextHints extends TextOptions {
  /** The training file's spelling, for what this file leaves open. */
  readonly trained?: CellFormat;
  /** Columns that stay text if numbers would merge their values, as 1.1 and 1.10, or strip their names. */
  readonly labels?: readonly string[];
}

export type PlainCell = number | string | null;

export interface PlainRows {
  readonly rows: Record<string, PlainCell>[];
  readonly spelling: { decimal: Decimal; dateOrder?: DateOrder; formats?: Record<string, CellFormat> };
  readonly warnings: FileWarning[];
}

/** How a column is read. With no type it is text. */
interface Plan {
  readonly type?: TypeName;
  readonly format: CellFormat;
  readonly needed?: CellFormat;
  /** Whether it is numbers only because no code has come yet. */
  readonly mayBeCodes?: boolean;
}

interface Converted extends Reading {
  /** NaN is missing, as `null` is. */
  readonly values: ArrayLike<PlainCell>;
  readonly nones: Tally;
}

const AS_TEXT: Plan = { format: {} };
const FILE_TYPES = /* @__PURE__ */ TYPE_NAMES.filter((type) => !staysText(type));
const spellingOf = (type: TypeName): FileSpelling<CellFormat> => columnType(type).inFile as FileSpelling<CellFormat>;

/** Reads a file's rows, at once or in batches. A column's type is chosen in the first batch in which it has a value. */
export class TextReader {
  /** Those of the `labels` that would otherwise have been numbers. */
  readonly textLabels = new Set<string>();
  readonly #hints: TextHints;
  readonly #words: MissingWords;
  readonly #forced: ReadonlySet<string>;
  readonly #labels: ReadonlySet<string>;
  readonly #earlier: ReadonlyMap<string, CellFormat>;
  readonly #plans = new Map<string, Plan>();
  /** The spelling that the columns have agreed on so far. */
  #common: CellFormat = {};
  #decimal: Decimal | undefined;

  constructor(columns: readonly string[], hints: TextHints) {
    const { text = [], numbers = [], labels = [], formats = {} } = hints;
    const match = (given: readonly string[]): Map<string, string> => nameMatcher(given)(columns);
    this.#hints = hints;
    this.#words = new MissingWords(hints);
    this.#forced = new Set(match(numbers).values());
    this.#labels = new Set(match(labels).values());
    this.#earlier = new Map([...match(Object.keys(formats))].map(([given, name]) => [name, formats[given]]));
    for (const column of match(text).values()) {
      this.#plans.set(column, AS_TEXT);
      if (!this.#forced.has(column)) continue;
      const remedies = [
        remedy("Take it off the text columns", "text"),
        remedy("Take it off the numeric ones", "numbers"),
      ];
      const message = `${describe(column)} is to be read both as text and as numbers.`;
      throw new SvmError("INVALID_OPTION", message, { column, remedies });
    }
  }

  read(table: TextColumns): PlainRows {
    const { columns, cells, lines } = table;
    const surveys = columns.map((name, k) =>
      this.#plans.get(name) === AS_TEXT
        ? undefined
        : Survey.of(cells[k], this.#words, this.#forced.has(name) || this.#plans.has(name)),
    );
    const open = columns.flatMap((name, k) => (this.#plans.has(name) ? [] : (surveys[k] as Survey)));
    for (const type of FILE_TYPES)
      this.#common = { ...spellingOf(type).common(open), ...formatBeyond(this.#common, {}) };

    const guesses: FileWarning[] = [];
    const losses: FileWarning[] = [];
    const values = columns.map((name, k) => {
      const survey = surveys[k];
      const isOpen = survey && !this.#plans.has(name) && survey.filled + survey.dashes > 0;
      const choice = isOpen ? this.#choose(name, cells[k], survey, table) : undefined;
      if (choice) this.#plans.set(name, choice.plan);
      for (const doubt of choice?.doubts ?? []) if (doubt) guesses.push(warningOf(doubt, name, lines));
      const { type, format, mayBeCodes } = this.#plans.get(name) ?? AS_TEXT;
      if (!type || !survey) return this.#texts(cells[k]);
      const converted = choice?.converted ?? this.#convert(cells[k], survey, spellingOf(type), format);
      const doubts = [
        strayDoubt(converted.misfits, cells[k], lines, (text) => spellingOf(type).problem(text, format)),
        mayBeCodes ? codeDoubt(survey.codes) : undefined,
        noneDoubt(converted.nones),
      ];
      for (const doubt of doubts) if (doubt) losses.push(warningOf(doubt, name, lines));
      return converted.values;
    });
    const rows = rowsOf(columns, values, lines.length);
    return { rows, spelling: this.#spelling(columns), warnings: guesses.concat(losses) };
  }

  #choose(name: string, cells: Cells<string>, survey: Survey, { separator, columns }: TextColumns): Choice {
    const { decimal, dateOrder, trained = {} } = this.#hints;
    const isForced = this.#forced.has(name);
    const file = {
      separator,
      width: columns.length,
      isEuropean: separator === ";" || (decimal ?? this.#common.decimal) === ",",
      earlier: this.#earlier.get(name) ?? {},
      common: this.#common,
      trained,
    };
    const values = (): string[] =>
      Array.from({ length: cells.length }, (_, row) => cells.at(row) as string).filter(
        (text) => !this.#words.hasAmongValues(text),
      );
    // 1,4 and 2,3,7 would pass for numbers with a decimal comma and a few typing errors.
    if (!isForced && this.#labels.has(name) && survey.words.count > 0 && findJoiner(values())) return { plan: AS_TEXT };
    const decision = inferType(
      { name, survey, values, given: { decimal, dateOrder }, isForced, file },
      isForced ? ["number"] : FILE_TYPES,
      (type, format) => this.#convert(cells, survey, spellingOf(type), format),
      (row) => cells.at(row),
    );
    if (!decision) return { plan: AS_TEXT };
    const { type, format, needed = format, reading, doubts } = decision;
    if (!decision.fits) {
      const [row] = reading.misfits;
      const cause =
        `the column is mostly ${type}s, but was kept as text since ${reading.misfits.length} of its ${survey.filled} values, ` +
        `such as ${describe(cells.at(row))}, don't fit.`;
      const remedies = spellingOf(type).remedies(survey, format);
      return { plan: AS_TEXT, doubts: [{ code: "MIXED_COLUMN", row, cause, remedies }] };
    }
    const isGuessed = type === "number" && !isForced;
    if (isGuessed && this.#labels.has(name) && (survey.twins || areNamedByUnit(reading.values, format.unit))) {
      this.textLabels.add(name);
      return { plan: AS_TEXT };
    }
    const mayBeCodes = isGuessed && survey.codes.count === 0 && survey.wholes.count === survey.numbers;
    return { plan: { type, format, needed, mayBeCodes }, converted: reading, doubts };
  }

  #texts(cells: Cells<string>): PlainCell[] {
    const plain = memoised((text) => (this.#words.has(text) ? null : plainText(text)));
    const values = new Array<PlainCell>(cells.length);
    for (let row = 0; row < values.length; row++) values[row] = plain(cells.at(row) as string);
    return values;
  }

  #convert(cells: Cells<string>, survey: Survey, spelling: FileSpelling<CellFormat>, format: CellFormat): Converted {
    const words = this.#words;
    const scanned = spelling.scanned?.(survey, format);
    const values: { [row: number]: PlainCell; length: number } =
      scanned ?? new Array<PlainCell>(cells.length).fill(NaN);
    const plain = memoised((text) =>
      text === "" || (words.hasNumbers && words.has(text)) ? null : spelling.plain(text, format),
    );
    const misfits: number[] = [];
    const nones = new Tally();
    for (let row = 0; row < values.length; row++) {
      if (Number.isNaN(values[row])) {
        const text = cells.at(row) as string;
        const value = plain(text);
        if (value !== undefined) values[row] = value ?? NaN;
        else if (!words.hasAmongValues(text)) misfits.push(row);
        else if (/^none$/i.test(text) && !words.has(text)) nones.add(text, row);
      }
      if (words.hasNumbers && words.numbers.has(values[row] as number)) values[row] = NaN;
    }
    return { values, misfits, nones };
  }

  #spelling(columns: readonly string[]): PlainRows["spelling"] {
    const hasCommas = [...this.#plans.values()].some(({ format }) => format.decimal === ",");
    this.#decimal ??= this.#hints.decimal ?? this.#common.decimal ?? (hasCommas ? "," : ".");
    const dateOrder = this.#hints.dateOrder ?? this.#common.dateOrder;
    const shared = { decimal: this.#decimal, ...(dateOrder && { dateOrder }) };
    const formats = columns.flatMap((name) => {
      const own = formatBeyond(this.#plans.get(name)?.needed ?? {}, shared);
      return own ? [[name, own] as const] : [];
    });
    return formats.length > 0 ? { ...shared, formats: Object.fromEntries(formats) } : shared;
  }
}

interface Choice {
  readonly plan: Plan;
  readonly converted?: Converted;
  readonly doubts?: readonly (Doubt | undefined)[];
}

export function rowsOf(
  columns: readonly string[],
  values: readonly ArrayLike<PlainCell>[],
  count: number,
): PlainRows["rows"] {
  // A copy has every name as its own property, so that assigning to "__proto__" stores a value like any other.
  const blank: Record<string, PlainCell> = Object.fromEntries(columns.map((name) => [name, null]));
  const rows: PlainRows["rows"] = [];
  for (let at = 0; at < count; at++) {
    const row = { ...blank };
    for (let k = 0; k < columns.length; k++) {
      const value = values[k][at];
      if (!Number.isNaN(value)) row[columns[k]] = value;
    }
    rows.push(row);
  }
  return rows;
}
