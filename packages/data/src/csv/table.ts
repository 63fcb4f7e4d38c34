import { type CellFormat, type DateOrder, type Decimal, describe, nameMatcher, remedy, SvmError } from "@svm/linalg";
import { MissingWords } from "@svm/linalg/internal";
import { Column } from "./columns/column.js";
import { planColumn, TEXT } from "./columns/plan.js";
import { fileEvidence } from "./columns/spelling.js";
import type { CsvCell, CsvData, CsvWarning } from "./data.js";
import { findLayout, type Layout } from "./layout/layout.js";
import type { CsvOptions } from "./options.js";
import type { ScannedRows } from "./scanned-rows.js";
import type { Block } from "./text/blocks.js";
import { doubtEncoding } from "./text/inspect.js";
import { filledLength, type TextRecord } from "./text/records.js";
import { cellAt, type SimpleRows } from "./text/simple-rows.js";

/** The blocks that decide the layout, and in a stream the columns' types too. */
export const START_BLOCKS = 4;

/** The steps that both readers share: `survey` the rows, `chooseTypes` for the columns, `convert` the rows and `take` the result. */
export class Table {
  readonly layout: Layout;
  readonly warnings: CsvWarning[] = [];
  readonly #options: CsvOptions;
  readonly #encoding: string;
  readonly #missing: MissingWords;
  readonly #forced: ReadonlySet<string>;
  readonly #formats: ReadonlyMap<string, CellFormat>;
  #columns: Column[];
  #decimal: Decimal | undefined;
  #doubtsEncoding = false;
  /** A copy has every name as its own property, so that assigning to "__proto__" stores a value like any other. */
  #blank: Record<string, CsvCell> = {};
  #rows: Record<string, CsvCell>[] = [];
  #lines: number[] = [];

  constructor(blocks: readonly Block[], encoding: string, options: CsvOptions) {
    this.#options = options;
    this.#encoding = encoding;
    this.#missing = new MissingWords(options.missing, options.notMissing);
    const texts = blocks.slice(0, START_BLOCKS).map(({ text }) => text);
    const start = { text: texts.join(""), line: blocks[0]?.line ?? 1 };
    this.layout = findLayout(start, options, this.#missing, this.warnings);
    this.#columns = this.layout.names.map((name) => new Column(name, this.#missing));
    const { text = [], numbers = [], formats = {} } = options;
    const columnsOf = (given: readonly string[]): Map<string, string> => nameMatcher(given)(this.layout.names);
    const asText = new Set(columnsOf(text).values());
    this.#forced = new Set(columnsOf(numbers).values());
    this.#formats = new Map([...columnsOf(Object.keys(formats))].map(([given, name]) => [name, formats[given]]));
    const both = [...this.#forced].find((name) => asText.has(name));
    if (both !== undefined) {
      const remedies = [
        remedy("Take it off the text columns", "text"),
        remedy("Take it off the numeric ones", "numbers"),
      ];
      throw new SvmError("INVALID_OPTION", `${describe(both)} is to be read both as text and as numbers.`, {
        column: both,
        remedies,
      });
    }
    for (const column of this.#columns) if (asText.has(column.name)) column.plan = TEXT;
  }

  inspect(block: Block): void {
    const warning = this.#doubtsEncoding ? undefined : doubtEncoding(block, this.#encoding, this.#options);
    if (warning) this.warnings.push(warning);
    this.#doubtsEncoding ||= warning !== undefined;
  }

  survey(records: readonly TextRecord[]): ScannedRows {
    const columns = this.#columns;
    const numbers = new Float64Array(records.length * columns.length);
    const texts: string[] = [];
    let at = 0;
    for (const { cells, line } of records) {
      for (let k = 0; k < columns.length; k++) {
        const column = columns[k];
        const cell = cells[k] ?? "";
        const value = column.plan === undefined ? column.survey.add(cell, line, this.#missing) : NaN;
        numbers[at++] = value;
        if (Number.isNaN(value)) texts.push(column.shared(cell));
      }
    }
    return { lines: records.map(({ line }) => line), numbers, texts };
  }

  /** As `survey`. */
  surveySimple(rows: SimpleRows): ScannedRows {
    const { text, bounds, count, line: first } = rows;
    const columns = this.#columns;
    const missing = this.#missing;
    const numbers = new Float64Array(count * columns.length);
    const texts: string[] = [];
    for (let line = first, at = 0; line < first + count; line++) {
      for (let k = 0; k < columns.length; k++, at++) {
        const { plan, survey } = columns[k];
        const isOpen = plan === undefined;
        let value =
          isOpen && !missing.hasNumbers ? survey.addIfPlain(text, bounds[2 * at], bounds[2 * at + 1], line) : NaN;
        if (Number.isNaN(value)) {
          const cell = cellAt(rows, at);
          if (isOpen) value = survey.add(cell, line, missing);
          if (Number.isNaN(value)) texts.push(columns[k].shared(cell));
        }
        numbers[at] = value;
      }
    }
    return { lines: Array.from({ length: count }, (_, row) => first + row), numbers, texts };
  }

  /** Gives a plan to each column that has none and has shown a value. */
  chooseTypes(): void {
    const { separator, width } = this.layout;
    const surveys = this.#columns.map(({ survey }) => survey);
    const file = fileEvidence(surveys, separator);
    for (const column of this.#columns) {
      if (column.plan || column.survey.filled + column.survey.dashes === 0) continue;
      const own = { isForced: this.#forced.has(column.name), format: this.#formats.get(column.name) ?? {} };
      const { plan, ambiguities } = planColumn(column.survey, file, { ...this.#options, ...own });
      column.plan = plan;
      for (const ambiguity of ambiguities) if (ambiguity) this.warnings.push(column.warning(ambiguity));
    }
    if (this.#decimal !== undefined) return;
    const hasCommas = this.#columns.some(({ plan }) => plan?.kind === "number" && plan.decimal === ",");
    this.#decimal = this.#options.decimal ?? file.decimal ?? (hasCommas ? "," : ".");
    this.#columns = this.#columns.slice(0, Math.max(width, surveys.findLastIndex(({ isBlank }) => !isBlank) + 1));
    this.#blank = Object.fromEntries(this.#columns.map(({ name }) => [name, null]));
  }

  convert(records: readonly TextRecord[]): void {
    const columns = this.#columns;
    for (const { cells, line } of records) {
      if (cells.length > columns.length && filledLength(cells) > columns.length) throw lateColumn(cells, line);
      const row = { ...this.#blank };
      for (let k = 0; k < columns.length; k++)
        row[columns[k].name] = this.#options.verbatim ? cells[k] || null : columns[k].convert(cells[k] ?? "", line);
      this.#rows.push(row);
      this.#lines.push(line);
    }
  }

  get canConvertScanned(): boolean {
    return !this.#options.verbatim && this.#columns.every((column) => column.canConvertScanned);
  }

  /** As `convert`, from what `survey` returned. */
  convertScanned({ lines, numbers, texts }: ScannedRows): void {
    const columns = this.#columns;
    const width = this.layout.names.length;
    let [at, text] = [0, 0];
    for (const line of lines) {
      const row = { ...this.#blank };
      for (let k = 0; k < columns.length; k++) {
        const column = columns[k];
        const value = numbers[at + k];
        row[column.name] = Number.isNaN(value)
          ? column.convert(texts[text++], line)
          : column.convertScanned(value, line);
      }
      // The columns that were dropped at the end are blank.
      text += width - columns.length;
      at += width;
      this.#rows.push(row);
      this.#lines.push(line);
    }
  }

  /** The rows and warnings since the last call. */
  take(): CsvData {
    const { separator, header, line } = this.layout;
    const decimal = this.#decimal ?? ".";
    const dateOrder =
      this.#options.dateOrder ??
      fileEvidence(
        this.#columns.map(({ survey }) => survey),
        separator,
      ).dateOrder;
    const formats = this.#columns
      .map((column) => [column.name, formatOf(column, decimal, dateOrder)] as const)
      .filter(([, format]) => Object.keys(format).length > 0);
    return {
      columns: this.#columns.map(({ name }) => name),
      rows: this.#rows.splice(0),
      lines: this.#lines.splice(0),
      dialect: {
        separator,
        decimal,
        header: header !== undefined,
        skipLines: line - 1,
        encoding: this.#encoding,
        ...(dateOrder && { dateOrder }),
        ...(formats.length > 0 && { formats: Object.fromEntries(formats) }),
        ...(this.#options.quotes === false && { quotes: false }),
      },
      warnings: this.warnings.splice(0).concat(this.#columns.flatMap((column) => column.takeWarnings())),
    };
  }

  noRows(): SvmError {
    const { header = [], line, separator } = this.layout;
    return new SvmError(
      "INVALID_FILE",
      `There are no rows, only the header ${describe(header.join(separator))} on line ${line}.`,
      { line, remedies: [remedy("If that is a row, say so", "header", false)] },
    );
  }
}

/** What a column's plan adds to the file's decimal mark and date order. */
function formatOf({ plan, survey }: Column, decimal: Decimal, dateOrder: DateOrder | undefined): CellFormat {
  if (plan?.kind === "date")
    return plan.order !== dateOrder && survey.dates > survey.plainDates.count ? { dateOrder: plan.order } : {};
  if (plan?.kind !== "number") return {};
  const hasMarks = [survey, survey.measures].some((cells) => cells && cells.numbers > cells.wholes.count);
  return {
    ...(plan.decimal !== decimal && hasMarks && { decimal: plan.decimal }),
    ...(plan.unit && { unit: plan.unit }),
  };
}

function lateColumn(cells: readonly string[], line: number): SvmError {
  const found = describe(cells.findLast(Boolean));
  return new SvmError(
    "INVALID_FILE",
    `line ${line}: ${found} is in a column that has no name and was empty at the start of the file. Name it in a header.`,
  );
}
