// A column of plain objects, whose cells may be text or have types of their own.

import { describe, remedy, type SvmError } from "@svm/linalg";
import { MissingWords } from "../cells/missing.js";
import { isPlain, textOf } from "../cells/values.js";
import { badCell } from "../columns/rows.js";
import { Survey } from "../columns/survey.js";
import type { RowClasses } from "../types/column-type.js";
import { type CellFormat, columnType, TYPE_NAMES, type TypeName } from "../types/list.js";
import { type Decision, inferType, type Reading } from "./infer-type.js";
import { givenSpelling, type SchemaOptions } from "./options.js";
import { cellReader, isMissingValue, misfit } from "./read.js";
import { formatOf } from "./schema.js";

interface Context {
  readonly given: CellFormat;
  readonly forced: TypeName | undefined;
  readonly words: MissingWords;
  counts(row: number): boolean;
  /** By row. */
  readonly classes?: () => RowClasses;
}

interface Values extends Reading {
  /** By row, with `null` for a missing one. Vectors, which are costly to read, stay as their cells. */
  readonly values: readonly unknown[];
}

/** A column's type. The few cells that do not fit it are refused, unless it was asked for. */
export function typeOf(
  name: string,
  cells: readonly unknown[],
  { given, forced, words, counts, classes }: Context,
): Decision<Values> {
  let filled: unknown[] | undefined;
  const isFilled = (row: number): boolean => counts(row) && !isMissingValue(cells[row], given, words);
  const values = (): unknown[] => {
    filled ??= cells.filter((_, row) => isFilled(row));
    return filled;
  };
  const read = (type: TypeName, format: CellFormat): Values => {
    const { gives } = columnType(type);
    if (gives === "vector") return { values: cells, misfits: [] };
    const values = cells.map(cellReader({ type, format: { ...given, ...format } }, words));
    const misfits: number[] = [];
    if (gives === "quantity")
      for (let row = 0; row < values.length; row++) if (values[row] === undefined && counts(row)) misfits.push(row);
    return { values, misfits };
  };
  const evidence = {
    name,
    survey: Survey.of(cells, words, forced !== undefined),
    values,
    classes: classes && (() => classes().filter((_, row) => isFilled(row))),
    given,
    isForced: forced !== undefined,
  };
  const isEmpty = !cells.some((_, row) => isFilled(row));
  const fallback = forced ?? (isEmpty ? "category" : undefined);
  const decision = inferType(evidence, fallback ? [fallback] : TYPE_NAMES, read, (row) => cells[row]);
  if (fallback) return decision ?? { type: fallback, format: {}, reading: read(fallback, {}), fits: true };
  if (!decision?.fits) {
    const row = cells.findIndex(
      (cell, row) => counts(row) && cell !== null && cell !== undefined && !isPlain(cell) && !(cell instanceof Date),
    );
    const problem = `expected a number, text, a date or an array of numbers, got ${describe(cells[row])}`;
    throw badCell(row, name, problem, remedy("Flatten it"), remedy("Leave the column out", "ignore", [name]));
  }
  const [row] = decision.reading.misfits;
  if (row === undefined) return decision;
  throw badCell(
    row,
    name,
    misfit(
      { name, type: decision.type, format: { ...given, ...decision.format } },
      cells[row],
      ", like most of the column",
    ),
    remedy("Correct it"),
    remedy("If it means no value, list it as missing", "missing"),
    remedy("To keep it, make the column categories", "types"),
  );
}

/** One column as numbers or dates, for what is not a feature: a row's time or its weight. */
export interface MeasuredCells {
  /** Dates count in days. NaN where a cell is missing or cannot be read. */
  readonly values: Float64Array;
  /** The error for a row whose value is NaN. */
  refuse(row: number): SvmError;
}

export function measureColumn(
  name: string,
  cells: readonly unknown[],
  type: "number" | "date",
  options: SchemaOptions,
): MeasuredCells {
  const spelling = givenSpelling(options);
  const given = formatOf(spelling, name);
  const context = { given, forced: type, words: new MissingWords(spelling), counts: () => true };
  const { format, reading } = typeOf(name, cells, context);
  const column = { name, type, format: { ...given, ...format } };
  return {
    values: new Float64Array(reading.values.map((value) => (value ?? NaN) as number)),
    refuse: (row) => badCell(row, name, misfit(column, cells[row] ?? null), remedy("Correct it, or remove the row")),
  };
}

/** Whether the first value of the column is a date, and no number. */
export function holdsDates(name: string, cells: readonly unknown[], options: SchemaOptions): boolean {
  const spelling = givenSpelling(options);
  const words = new MissingWords(spelling);
  const first = cells.find((cell) => !isMissingValue(cell, formatOf(spelling, name), words));
  if (Number.isFinite(Number(textOf(first)))) return false;
  return (["dmy", "mdy"] as const).some((dateOrder) => columnType("date").read(first, { dateOrder }) !== undefined);
}
