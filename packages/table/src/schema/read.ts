// Reads cells by the schema. Training and prediction both come through here.

import { describe, type Remedy, remedy, SvmError } from "@svm/linalg";
import { memoised } from "../cells/memoised.js";
import { MissingWords } from "../cells/missing.js";
import { isMissing } from "../cells/values.js";
import { badCell, cellsByName, toTableRows } from "../columns/rows.js";
import { type CellFormat, columnType, type TypeName, type ValueOf } from "../types/list.js";
import { NUMBER } from "../types/number.js";
import type { Schema, UsedColumn } from "./schema.js";

const GIVE_NULL: Remedy = { advice: "If the value is missing, say so", option: "null" };

type Typed<Type extends TypeName> = Pick<UsedColumn<Type>, "name" | "type" | "format">;

/** Among values that are not words, "None", "-" and any spelling of a marker such as −999 are missing too. */
export function isMissingValue(cell: unknown, format: CellFormat, words: MissingWords): boolean {
  if (isMissing(cell, words) || (typeof cell === "string" && words.hasAmongValues(cell.trim()))) return true;
  return words.numbers.size > 0 && words.numbers.has(NUMBER.read(cell, format) ?? NaN);
}

/** Returns a function that gives a cell's value: `null` if it is missing, and `undefined` if it is not of the type. */
export function cellReader<Type extends TypeName>(
  { type, format }: Pick<UsedColumn<Type>, "type" | "format">,
  words: MissingWords,
): (cell: unknown) => ValueOf<Type> | null | undefined {
  const { gives, read } = columnType(type);
  const holdsWords = gives === "category" || gives === "text";
  const valueIn = (cell: unknown): ValueOf<Type> | null | undefined => {
    if (holdsWords ? isMissing(cell, words) : isMissingValue(cell, format, words)) return null;
    return read(cell, format) as ValueOf<Type> | undefined;
  };
  if (gives === "text" || gives === "vector") return valueIn;
  const ofText = memoised(valueIn);
  return (cell) => (typeof cell === "string" ? ofText(cell) : valueIn(cell));
}

/** Says how a cell is not of its column's type. */
export function misfit({ type, format }: Typed<TypeName>, cell: unknown, more: string = ""): string {
  const { expected, fault } = columnType(type);
  const cause = cell === null ? "the cell is empty" : fault?.(cell);
  return `expected ${expected(format)}${more}, ${cause ? `but ${cause}` : `got ${describe(cell)}`}`;
}

/** A column's values, with `null` for a missing one. A cell that is not of the type is refused. */
export function readCells<Type extends TypeName>(
  column: Typed<Type>,
  cells: readonly unknown[],
  words: MissingWords,
  ifMissing: Remedy = GIVE_NULL,
): (ValueOf<Type> | null)[] {
  const values = cells.map(cellReader(column, words));
  const bad = values.indexOf(undefined);
  if (bad < 0) return values as (ValueOf<Type> | null)[];
  throw badCell(bad, column.name, misfit(column, cells[bad]), remedy("Correct it"), ifMissing);
}

/** Gives one column of the rows. Their keys are matched to the schema's names, in any order and letter case. */
export type ColumnReader = <Type extends TypeName>(column: UsedColumn<Type>) => (ValueOf<Type> | null)[];

/** Prepares to read any rows by a schema. */
export function schemaReader({ columns, spelling }: Schema): (rows: readonly object[]) => ColumnReader {
  const names = columns.map(({ name }) => name);
  const words = new MissingWords(spelling);
  return (rows) => {
    const cellsOf = cellsByName(toTableRows(rows), names);
    return (column) => readCells(column, checkPresent(column, cellsOf(column.name)), words);
  };
}

/** By name, the values of each column that is learned from, with `null` for a missing one. */
export function readColumns(schema: Schema, rows: readonly object[]): Record<string, (ValueOf<TypeName> | null)[]> {
  const read = schemaReader(schema)(rows);
  return Object.fromEntries(schema.columns.flatMap((column) => (column.type ? [[column.name, read(column)]] : [])));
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
