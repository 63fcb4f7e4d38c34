import { CsrMatrix, SvmError } from "@svm/linalg";
import { allocate, describe } from "@svm/linalg/internal";
import type { Rows } from "../../models/input.js";
import type { Warning } from "../../models/report.js";
import { Step } from "../step.js";
import { badCell, cellsOf, EXPECTED, folded, isMissing, measure, textOf, toTableRows } from "./cells.js";
import type { CategoryColumn, MeasuredColumn, Spelling, TableColumn } from "./columns.js";

type UsedColumn = MeasuredColumn | CategoryColumn;

const TRUTHS = new Map(Object.entries({ true: 1, yes: 1, false: 0, no: 0 }));

const widthOf = (column: UsedColumn): number => (column.type === "category" ? column.categories.length : 1);

/** A fitted `TableEncoder`. */
export class TableEncoding extends Step {
  override readonly table: readonly TableColumn[];
  readonly warnings: readonly Warning[];
  readonly inputWidth = NaN;
  readonly outputWidth: number;
  readonly #used: readonly UsedColumn[];
  readonly spelling: Spelling;
  readonly #finders: readonly ((text: string) => number | undefined)[];

  constructor(columns: readonly TableColumn[], spelling: Spelling, warnings: readonly Warning[]) {
    super();
    for (const column of columns) for (const part of [column, ...Object.values(column)]) Object.freeze(part);
    this.table = Object.freeze(columns);
    this.warnings = Object.freeze(warnings);
    this.#used = columns.filter((column) => column.type !== "ignore");
    this.spelling = spelling;
    this.#finders = this.#used.map((column) => categoryFinder(column.type === "category" ? column.categories : []));
    this.outputWidth = this.#used.reduce((width, column) => width + widthOf(column), 0);
    Object.freeze(this);
  }

  /** Each row stores one value for each column in use. */
  transform(X: Rows): CsrMatrix {
    const rows = toTableRows(X);
    const stride = this.#used.length;
    const values = allocate(rows.length * stride, `Encoding ${rows.length} rows`);
    const indices = new Int32Array(values.length);
    let first = 0;
    for (const [k, column] of this.#used.entries()) {
      const cells = cellsOf(rows, column.name);
      if (rows.length > 0 && !column.optional && cells.every((cell) => cell === undefined)) {
        const remedy = "Check its spelling, or give null for a missing value.";
        throw new SvmError(
          "SHAPE_MISMATCH",
          `X lacks the column ${describe(column.name)}, which the model uses. ${remedy}`,
        );
      }
      for (let row = 0, at = k; row < rows.length; row++, at += stride) {
        const cell = isMissing(cells[row], this.spelling) ? null : cells[row];
        if (column.type === "category") {
          const place = this.#finders[k](textOf(cell)) ?? (cell === null ? 0 : -1);
          indices[at] = first + Math.max(place, 0);
          values[at] = place < 0 ? 0 : 1;
          continue;
        }
        indices[at] = first;
        values[at] = ((cell === null ? column.fill : measure(cell, column.type)) - column.centre) / column.spread;
        if (!Number.isFinite(values[at]))
          throw badCell(row, column.name, cell, EXPECTED[column.type], "Correct it, or give null for a missing value.");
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

/** An exact match, or else one that differs only in letter case or in how a number or a truth is written: "007" and 7, "yes" and true. */
function categoryFinder(categories: readonly string[]): (text: string) => number | undefined {
  const loosely = (text: string): string | number =>
    Math.abs(Number(text || NaN)) < 2 ** 53 ? Number(text) : (TRUTHS.get(folded(text)) ?? folded(text));
  const exact = new Map(categories.map((category, place) => [category, place]));
  const loose = new Map([...exact].reverse().map(([category, place]) => [loosely(category), place]));
  return (text) => exact.get(text) ?? loose.get(loosely(text));
}
