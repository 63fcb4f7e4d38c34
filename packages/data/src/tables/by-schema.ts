// A file for a model that exists, read the way its training file was.

import { describe, remedy, SvmError } from "@svm/linalg";
import type { Schema } from "@svm/table";
import {
  listColumns,
  nameMatcher,
  readMeasure,
  readNumber,
  staysText,
  TextReader,
  targetColumns,
  targetOf,
} from "@svm/table/internal";
import { lineError } from "../at-line.js";
import { toCsvData } from "../csv/parse.js";
import type { RawCsv } from "../csv/raw.js";
import { layoutOfTexts } from "./bare-texts.js";
import { type FileOptions, type FileTable, openTable, type RawTable, type TableSource } from "./open.js";

export interface LaterOptions extends FileOptions {
  /** The target, if it is not the schema's. */
  readonly target?: string;
  /** Whether the model's classes are text, so that the target must stay so. */
  readonly hasTextLabels?: boolean;
  /** Those of a model that gives each row one, which tell a label from the start of a text. */
  readonly classes?: readonly unknown[];
}

export interface LaterFile {
  readonly table: FileTable;
  /** The file's name for each of the schema's columns that it has. */
  readonly found: ReadonlyMap<string, string>;
  /** Whether it has no header, though the training file had one, so that its columns were taken in that file's order. */
  readonly isByPlace: boolean;
  /** A column's cells as the file has them. */
  asWritten(column: string): string[];
}

/** A model that takes bare numbers or strings has no schema. */
export function readBySchema(source: TableSource, schema: Schema | undefined, given: LaterOptions): LaterFile {
  const { target = schema && targetOf(schema), hasTextLabels, classes, ...written } = given;
  const spelling = schema?.spelling;
  const names = schema?.columns.map(({ name }) => name) ?? [];
  const options = {
    ...written,
    ...(schema && layoutOfTexts(source, schema, written, classes)),
    missing: [...(spelling?.missing ?? []), ...(written.missing ?? [])],
    notMissing: [...(spelling?.notMissing ?? []), ...(written.notMissing ?? [])],
    names:
      target === undefined || /^\d+$/.test(target) ? names : [...names, ...(targetColumns(names, target) ?? [target])],
  };
  const opened = openTable(source, options);
  const lacksHeader = schema !== undefined && "cells" in opened && !opened.dialect.header;
  const raw = lacksHeader ? { ...opened, columns: namesByPlace(schema, opened.columns.length) } : opened;
  const found = nameMatcher(names)(raw.columns);
  const isByPlace = lacksHeader && names.some((name) => !/^column\d+$/.test(name));
  const result = { found, isByPlace, asWritten: (column: string) => asWritten(raw, column) };
  if (!("cells" in raw)) return { ...result, table: raw };

  const columns = (schema?.columns ?? []).filter(({ name }) => name !== target && found.has(name));
  const inFile = ({ name }: { name: string }): string => found.get(name) as string;
  const labels = hasTextLabels && target !== undefined ? [target] : [];
  const reader = new TextReader(raw.columns, {
    ...options,
    numbers: columns.filter(({ type }) => type === "number").map(inFile),
    text: [...columns.filter(({ type }) => !type || staysText(type)).map(inFile), ...labels],
    formats: spelling?.formats,
    trained: { decimal: spelling?.decimal ?? undefined, dateOrder: spelling?.dateOrder ?? undefined },
  });
  const table = toCsvData(raw, reader);
  const strays = new Set(table.warnings.map(({ code, column }) => code === "STRAY_VALUE" && column));
  for (const column of columns)
    if (column.type === "number" && strays.has(inFile(column)))
      checkUnit(raw, table, inFile(column), column.format.unit);
  return { ...result, table };
}

/** A few cells in another unit are mistakes, and missing. A column that is mostly in one would be lost whole. */
function checkUnit(
  { columns, cells, lines }: RawCsv,
  { rows }: FileTable,
  name: string,
  unit: string | undefined,
): void {
  const written = cells[columns.indexOf(name)];
  const textAt = (row: number): string => written.at(row) ?? "";
  const lost = [...rows.keys()].filter(
    (row) => rows[row][name] === null && (readNumber(textAt(row)) ?? readMeasure(textAt(row)))?.unit,
  );
  if (unit === undefined || lost.length <= rows.filter((row) => row[name] !== null).length) return;
  const cause = `${describe(name)} has values such as ${describe(textAt(lost[0]))}, but the model learned it in ${unit}.`;
  throw lineError(lines[lost[0]], cause, remedy(`Convert the column to ${unit}`));
}

/** A file with no header must have the training file's columns in their order, with or without the target. */
function namesByPlace(schema: Schema, count: number): string[] {
  const all = schema.columns.map(({ name }) => name);
  const last = schema.columns[all.length - 1];
  // With no target, a last column that was left out may be the labels.
  const optional = targetColumns(all, targetOf(schema) ?? (last.type ? "" : last.name)) ?? [];
  const order = [all, all.filter((name) => !optional.includes(name))].find(({ length }) => length === count);
  // An object lists keys such as "2024" first, so their place in the file is not known.
  if (order && !all.some((name) => /^\d+$/.test(name))) return order;
  throw new SvmError(
    "INVALID_FILE",
    `The file has ${count} columns and no header. It needs a first line that names the model's. ${listColumns(all)}`,
  );
}

function asWritten(raw: RawTable, column: string): string[] {
  if (!("cells" in raw))
    return raw.rows.map((row) =>
      Array.isArray(row[column]) ? JSON.stringify(row[column]) : String(row[column] ?? ""),
    );
  const cells = raw.cells[raw.columns.indexOf(column)];
  return raw.lines.map((_, row) => cells?.at(row) ?? "");
}
