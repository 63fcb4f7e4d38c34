import { allocate, CsrMatrix, describe, remedy, SvmError, type Warning } from "@svm/linalg";
import { copyData, isMeasureUnit, MissingWords, nameKey, readMeasure } from "@svm/linalg/internal";
import type { Feature } from "../feature.js";
import type { Rows } from "../input.js";
import { joinColumns } from "../join-columns.js";
import { Step } from "../step.js";
import type { CategoryColumn, IgnoredColumn, MeasuredColumn, Spelling, TableColumn } from "../table-columns.js";
import type { TextEncoding } from "../text/encoding.js";
import { badCell, cellsByName, documentOf, isMissing, textOf, toTableRows } from "./cells.js";
import { expectation, isMissingMeasure, measurer, type Reading } from "./measure.js";
import { encodeVectors } from "./vectors.js";

const GIVE_NULL = { advice: "If the value is missing, say so", option: "null" };

type UsedColumn = Exclude<TableColumn, IgnoredColumn>;

const BOOLEAN_WORDS = new Map(Object.entries({ true: 1, yes: 1, false: 0, no: 0 }));

export function widthOf(column: UsedColumn): number {
  if (column.type === "category") return column.categories.length;
  return column.type === "text" ? column.features : column.type === "vector" ? column.fill.length : 1;
}

/** Whether a cell gives one stored value. */
const isScalar = ({ type }: UsedColumn): boolean => type !== "text" && type !== "vector";

/** A fitted `TableEncoder`. */
export class TableEncoding extends Step {
  override readonly table: readonly TableColumn[];
  readonly warnings: readonly Warning[];
  readonly inputWidth = NaN;
  readonly outputWidth: number;
  readonly #used: readonly UsedColumn[];
  /** The first output column of each column in use, and then the width. */
  readonly #starts: number[] = [0];
  readonly spelling: Spelling;
  readonly #readings: readonly Reading[];
  readonly #finders: readonly ((text: string) => number | undefined)[];
  readonly #texts: ReadonlyMap<string, TextEncoding>;

  /** `texts` has the text columns, in their order. */
  constructor(
    columns: readonly TableColumn[],
    spelling: Spelling,
    warnings: readonly Warning[],
    texts: ReadonlyMap<string, TextEncoding> = new Map(),
  ) {
    super();
    for (const column of columns) for (const part of [column, ...Object.values(column)]) Object.freeze(part);
    this.table = Object.freeze(columns);
    this.warnings = Object.freeze(warnings);
    this.#used = columns.filter((column) => column.type !== "ignore");
    this.spelling = spelling;
    this.#texts = texts;
    const words = new MissingWords(spelling.missing, spelling.notMissing);
    this.#readings = this.#used.map((column) => ({
      ...readingOf(spelling, words, column.name),
      takesPercent: column.type === "number" && Math.abs(column.fill) <= 1,
    }));
    this.#finders = this.#used.map((column) => categoryFinder(column.type === "category" ? column.categories : []));
    for (const [k, column] of this.#used.entries()) this.#starts.push(this.#starts[k] + widthOf(column));
    this.outputWidth = this.#starts[this.#used.length];
    Object.freeze(this);
  }

  /** A reader of version 1 would misread the text 1.234, -999.0 or 39 mm, or swap the columns t and T. */
  override get version(): number {
    if (this.#used.some((column) => column.type === "time" || !isScalar(column))) return 3;
    const isMisread = ({ decimal, unit = "", dateOrder, words }: Reading, k: number): boolean =>
      this.#used[k].type === "date"
        ? (dateOrder ?? null) !== this.spelling.dateOrder
        : this.#used[k].type === "number" && (decimal === "," || isMeasureUnit(unit) || words.numbers.size > 0);
    const areAlike = new Set(this.table.map(({ name }) => nameKey(name))).size < this.table.length;
    return this.spelling.formats && (areAlike || this.#readings.some(isMisread)) ? 2 : 1;
  }

  /** Each row stores one value for each number, date, time and category, and more for a text or a vector. */
  transform(X: Rows): CsrMatrix {
    const rows = toTableRows(X);
    const byName = cellsByName(
      rows,
      this.table.map(({ name }) => name),
    );
    const cellsOf = (column: UsedColumn): unknown[] => checkPresent(column, byName(column.name));
    const used = this.#used;
    const parts: CsrMatrix[] = [];
    for (let first = 0, end = 1; first < used.length; first = end++) {
      const [column, reading] = [used[first], this.#readings[first]];
      if (column.type === "vector") {
        const cells = cellsOf(column).map((cell) => (isMissingMeasure(cell, reading) ? null : cell));
        parts.push(encodeVectors(cells, column));
      } else if (column.type === "text") {
        const documents = cellsOf(column).map((cell, row) => documentOf(cell, reading.words, row, column.name));
        parts.push((this.#texts.get(column.name) as TextEncoding).transform(documents));
      } else {
        while (end < used.length && isScalar(used[end])) end++;
        parts.push(this.#encodeScalars(rows.length, first, end, cellsOf));
      }
    }
    return joinColumns(parts);
  }

  override featureAt(output: number): Feature {
    let [k, after] = [0, this.#used.length];
    while (k + 1 < after) {
      const middle = (k + after) >> 1;
      if (this.#starts[middle] <= output) k = middle;
      else after = middle;
    }
    const [column, place] = [this.#used[k], output - this.#starts[k]];
    const { name, type } = column;
    if (type === "text") {
      const term = (this.#texts.get(name) as TextEncoding).featureAt(place);
      return { ...term, name: `${name}: ${term.name}` };
    }
    if (type === "vector") return { name: `${name}[${place}]`, type, centre: 0, spread: 1 };
    if (type !== "category") return { name, type, centre: column.centre, spread: column.spread };
    return { name: `${name} = ${column.categories[place] || "(missing)"}`, type, centre: 0, spread: 1 };
  }

  toJSON(): Record<string, unknown> {
    const texts = [...this.#texts.values()].map((text) => text.toJSON());
    const saved = copyData({ type: "table", columns: this.table, spelling: this.spelling });
    return texts.length > 0 ? { ...saved, texts } : saved;
  }

  /** The columns in use from `from` up to `to`. */
  #encodeScalars(rows: number, from: number, to: number, cellsOf: (column: UsedColumn) => unknown[]): CsrMatrix {
    const stride = to - from;
    const values = allocate(rows * stride, `Encoding ${rows} rows`);
    const indices = new Int32Array(values.length);
    for (let k = from; k < to; k++) {
      const column = this.#used[k] as MeasuredColumn | CategoryColumn;
      const [cells, reading, first] = [cellsOf(column), this.#readings[k], this.#starts[k] - this.#starts[from]];
      const valueIn = measurer(column.type === "category" ? "number" : column.type, reading);
      for (let row = 0, at = k - from; row < rows; row++, at += stride) {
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
        values[at] = ((cell === null ? column.fill : valueIn(cell)) - column.centre) / column.spread;
        if (!Number.isFinite(values[at]))
          throw badCell(row, column.name, cell, expectation(column.type, reading), remedy("Correct it"), GIVE_NULL);
      }
    }
    const indptr = new Int32Array(rows + 1).map((_, row) => row * stride);
    return new CsrMatrix(rows, this.#starts[to] - this.#starts[from], indptr, indices, values);
  }
}

function checkPresent({ name, optional }: UsedColumn, cells: unknown[]): unknown[] {
  const lacking = optional ? -1 : cells.indexOf(undefined);
  if (lacking < 0) return cells;
  const place = cells.every((cell) => cell === undefined) ? "X" : `X, row ${lacking}`;
  throw new SvmError(
    "SHAPE_MISMATCH",
    `${place} lacks the column ${describe(name)}, which the model uses. Check its spelling.`,
    { column: name, row: place === "X" ? undefined : lacking, remedies: [GIVE_NULL] },
  );
}

export function readingOf({ decimal, dateOrder, formats }: Spelling, words: MissingWords, name: string): Reading {
  const own = formats && Object.hasOwn(formats, name) ? formats[name] : {};
  return {
    words,
    isPlainFirst: !formats,
    unit: own.unit,
    pairs: own.pairs,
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
