import { allocate, CsrMatrix, describe, remedy, SvmError, type Warning } from "@svm/linalg";
import { isMeasureUnit, MissingWords, nameKey, readMeasure } from "@svm/linalg/internal";
import type { Rows } from "../input.js";
import { Step } from "../step.js";
import type { CategoryColumn, MeasuredColumn, Spelling, TableColumn } from "../table-columns.js";
import { badCell, cellsByName, isMissing, textOf, toTableRows } from "./cells.js";
import { expectation, isMissingMeasure, measure, type Reading } from "./measure.js";

const GIVE_NULL = { advice: "If the value is missing, say so", option: "null" };

type UsedColumn = MeasuredColumn | CategoryColumn;

const BOOLEAN_WORDS = new Map(Object.entries({ true: 1, yes: 1, false: 0, no: 0 }));

const widthOf = (column: UsedColumn): number => (column.type === "category" ? column.categories.length : 1);

/** A fitted `TableEncoder`. */
export class TableEncoding extends Step {
  override readonly table: readonly TableColumn[];
  readonly warnings: readonly Warning[];
  readonly inputWidth = NaN;
  readonly outputWidth: number;
  readonly #used: readonly UsedColumn[];
  readonly spelling: Spelling;
  readonly #readings: readonly Reading[];
  readonly #finders: readonly ((text: string) => number | undefined)[];

  constructor(columns: readonly TableColumn[], spelling: Spelling, warnings: readonly Warning[]) {
    super();
    for (const column of columns) for (const part of [column, ...Object.values(column)]) Object.freeze(part);
    this.table = Object.freeze(columns);
    this.warnings = Object.freeze(warnings);
    this.#used = columns.filter((column) => column.type !== "ignore");
    this.spelling = spelling;
    const words = new MissingWords(spelling.missing, spelling.notMissing);
    this.#readings = this.#used.map((column) => ({
      ...readingOf(spelling, words, column.name),
      takesPercent: column.type === "number" && Math.abs(column.fill) <= 1,
    }));
    this.#finders = this.#used.map((column) => categoryFinder(column.type === "category" ? column.categories : []));
    this.outputWidth = this.#used.reduce((width, column) => width + widthOf(column), 0);
    Object.freeze(this);
  }

  /** A reader of version 1 would misread the text 1.234, -999.0 or 39 mm, or swap the columns t and T. */
  override get version(): number {
    const isMisread = ({ decimal, unit = "", dateOrder, words }: Reading, k: number): boolean =>
      this.#used[k].type === "date"
        ? (dateOrder ?? null) !== this.spelling.dateOrder
        : this.#used[k].type === "number" && (decimal === "," || isMeasureUnit(unit) || words.numbers.size > 0);
    const areAlike = new Set(this.table.map(({ name }) => nameKey(name))).size < this.table.length;
    return this.spelling.formats && (areAlike || this.#readings.some(isMisread)) ? 2 : 1;
  }

  /** Each row stores one value for each column in use. */
  transform(X: Rows): CsrMatrix {
    const rows = toTableRows(X);
    const stride = this.#used.length;
    const values = allocate(rows.length * stride, `Encoding ${rows.length} rows`);
    const indices = new Int32Array(values.length);
    const cellsOf = cellsByName(
      rows,
      this.table.map(({ name }) => name),
    );
    let first = 0;
    for (const [k, column] of this.#used.entries()) {
      const [cells, reading] = [cellsOf(column.name), this.#readings[k]];
      const lacking = column.optional ? -1 : cells.indexOf(undefined);
      if (lacking >= 0) {
        const place = cells.every((cell) => cell === undefined) ? "X" : `X, row ${lacking}`;
        throw new SvmError(
          "SHAPE_MISMATCH",
          `${place} lacks the column ${describe(column.name)}, which the model uses. Check its spelling.`,
          { column: column.name, row: place === "X" ? undefined : lacking, remedies: [GIVE_NULL] },
        );
      }
      for (let row = 0, at = k; row < rows.length; row++, at += stride) {
        const isEmpty =
          column.type === "category" ? isMissing(cells[row], reading.words) : isMissingMeasure(cells[row], reading);
        const cell = isEmpty ? null : cells[row];
        if (column.type === "category") {
          const place = this.#finders[k](textOf(cell)) ?? (cell === null ? 0 : -1);
          indices[at] = first + Math.max(place, 0);
          values[at] = place < 0 ? 0 : 1;
          continue;
        }
        indices[at] = first;
        values[at] =
          ((cell === null ? column.fill : measure(cell, column.type, reading)) - column.centre) / column.spread;
        if (!Number.isFinite(values[at]))
          throw badCell(row, column.name, cell, expectation(column.type, reading), remedy("Correct it"), GIVE_NULL);
      }
      first += widthOf(column);
    }
    const indptr = new Int32Array(rows.length + 1).map((_, row) => row * stride);
    return new CsrMatrix(rows.length, this.outputWidth, indptr, indices, values);
  }

  toJSON(): Record<string, unknown> {
    return structuredClone({ type: "table", columns: this.table, spelling: this.spelling });
  }
}

export function readingOf({ decimal, dateOrder, formats }: Spelling, words: MissingWords, name: string): Reading {
  const own = formats && Object.hasOwn(formats, name) ? formats[name] : {};
  return {
    words,
    isPlainFirst: !formats,
    unit: own.unit,
    decimal: own.decimal ?? decimal ?? undefined,
    dateOrder: own.dateOrder ?? dateOrder ?? undefined,
  };
}

/** An exact match, or else one that differs only in letter case or in how a number or a boolean is written: "007" and 7, "yes" and true. */
function categoryFinder(categories: readonly string[]): (text: string) => number | undefined {
  const loosely = (text: string): string | number =>
    Math.abs(Number(text || NaN)) < 2 ** 53 ? Number(text) : (BOOLEAN_WORDS.get(nameKey(text)) ?? nameKey(text));
  const exact = new Map(categories.map((category, place) => [category, place]));
  const loose = new Map([...exact].reverse().map(([category, place]) => [loosely(category), place]));
  // An older model has "39 mm" as a category, where the CSV reader now gives 39.
  const measures = categories.map((category) => readMeasure(category));
  if (new Set(measures.filter((_, place) => categories[place] !== "").map((each) => each?.unit)).size === 1)
    for (const [place, each] of measures.entries()) if (each) loose.set(each["."], place);
  return (text) => exact.get(text) ?? loose.get(loosely(text));
}
