// One column as numbers or dates, for what is not a feature: a row's time or its weight.

import type { SvmError } from "@svm/linalg";
import { MISSING_MARKERS, MissingWords, readDate } from "@svm/linalg/internal";
import { badCell, textOf } from "./cells.js";
import type { TableEncoderOptions } from "./encoder.js";
import { readingOf } from "./encoding.js";
import { expectation, inferFormat, isMissingMeasure, measure, type Reading } from "./measure.js";

type Options = Pick<TableEncoderOptions, "dialect" | "missing" | "notMissing">;

export interface MeasuredCells {
  /** Dates count in days. NaN where a cell is missing or cannot be read. */
  readonly values: Float64Array;
  /** The error for a row whose value is NaN. */
  refuse(row: number): SvmError;
}

function readingFor(name: string, { dialect = {}, missing = [], notMissing = [] }: Options): Reading {
  const { decimal = null, dateOrder = null, formats = {} } = dialect;
  const words = new MissingWords([...missing, ...MISSING_MARKERS], notMissing);
  return readingOf({ missing, notMissing, decimal, dateOrder, formats }, words, name);
}

/** Whether the first value of the column is a date. */
export function holdsDates(name: string, cells: readonly unknown[], options: Options): boolean {
  const reading = readingFor(name, options);
  const first = cells.find((cell) => !isMissingMeasure(cell, reading));
  return !Number.isNaN(measure(first, "date", reading)) || readDate(textOf(first)) !== undefined;
}

export function measureColumn(
  name: string,
  cells: readonly unknown[],
  type: "number" | "date",
  options: Options,
): MeasuredCells {
  const known = readingFor(name, options);
  const reading = { ...known, ...inferFormat(cells, known) };
  return {
    values: Float64Array.from(cells, (cell) => (isMissingMeasure(cell, reading) ? NaN : measure(cell, type, reading))),
    refuse: (row) =>
      badCell(row, name, cells[row] ?? null, expectation(type, reading), { advice: "Correct it, or remove the row" }),
  };
}
