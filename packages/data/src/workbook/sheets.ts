// A workbook's sheet as a table. It is written as CSV, so that its titles, header, totals and text mean what they do there.

import { describe, remedy, SvmError, warning } from "@svm/linalg";
import { type Decimal, type FileWarning, looseNameKey } from "@svm/table/internal";
import { type CsvOptions, nameKeys } from "../csv/options.js";
import { type RawCsv, readRawCsv } from "../csv/raw.js";
import { checkMemory } from "../limits.js";

/** An empty cell is "". */
export type SheetCell = string | number | { readonly value: number; readonly unit: string };

export interface Sheet {
  readonly name: string;
  /** From the sheet's first row, all of one length. */
  readonly rows: readonly (readonly SheetCell[])[];
  readonly warnings: readonly FileWarning[];
}

/** How far down a header is sought in choosing a sheet. */
const TOP_ROWS = 30;
/** From 2000 to 2035. */
const RECENT_DAYS = { first: 36_526, last: 49_674 };
const FEWEST_DAYS = 10;

export function listSheets(names: readonly string[]): string {
  return `The sheets are ${names.map(describe).join(", ")}.`;
}

export function readSheets(sheets: readonly Sheet[], options: CsvOptions): RawCsv {
  const { name, rows, warnings } = chooseSheet(sheets, options.names);
  // The workbook stores a text once, however many cells have it.
  let characters = 0;
  for (const cells of rows) for (const cell of cells) if (typeof cell === "string") characters += cell.length;
  checkMemory(2 * characters, rows.length, rows[0].length);
  const text = rows.map((cells) => cells.map((cell) => csvCell(cell, options.decimal ?? ".")).join()).join("\n");
  const raw = readRawCsv(text, { ...options, separator: ",", quotes: undefined });
  const taken = warning(
    "SHEET_CHOSEN",
    `the sheet ${describe(name)} was read.`,
    remedy("To read another, name it", "sheet"),
  );
  return {
    ...raw,
    warnings: [...(sheets.length > 1 ? [taken] : []), ...warnings, ...raw.warnings, ...serialWarnings(raw)],
  };
}

/** A date that has lost its format is a count of days, which nothing but its size tells from another number. */
function serialWarnings({ columns, cells, lines }: RawCsv): FileWarning[] {
  return columns.flatMap((column, k) => {
    const serials = new Set<number>();
    for (let row = 0; row < lines.length; row++) {
      const cell = cells[k].at(row);
      if (!cell) continue;
      if (!(Number(cell) >= RECENT_DAYS.first && Number(cell) <= RECENT_DAYS.last)) return [];
      serials.add(Number(cell));
    }
    if (serials.size < FEWEST_DAYS) return [];
    const finding = `${describe(column)} was read as numbers, though each is the number of a recent day, as a date with no format is.`;
    return [
      { ...warning("AMBIGUOUS_DATE", finding, remedy("If they are dates, give the column a date format")), column },
    ];
  });
}

/** The only one, else the only one with most of the expected columns, else the only one that is more than a column of notes. */
function chooseSheet(sheets: readonly Sheet[], names: readonly string[] | undefined): Sheet {
  const keys = nameKeys(names);
  const countNames = (cells: readonly SheetCell[]): number =>
    cells.filter((cell) => keys.has(looseNameKey(String(cell)))).length;
  const named = sheets.filter(({ rows }) =>
    rows.slice(0, TOP_ROWS).some((cells) => 2 * countNames(cells) >= Math.max(keys.size, 1)),
  );
  const wide = sheets.filter(({ rows }) => rows.length > 1 && rows[0].length > 1);
  const likely = [named, wide, sheets].find(({ length }) => length > 0) ?? sheets;
  if (likely.length === 1) return likely[0];
  const finding = `The workbook has several tables. ${listSheets(sheets.map(({ name }) => name))}`;
  throw new SvmError("INVALID_OPTION", finding, [
    remedy("Name the sheet to read", "sheet"),
    remedy("Save it in a file of its own"),
  ]);
}

function csvCell(cell: SheetCell, decimal: Decimal): string {
  if (typeof cell === "object") return csvCell(`${numberText(cell.value).replace(".", decimal)} ${cell.unit}`, decimal);
  // With no line breaks in cells, a line's number is its row's.
  const text = typeof cell === "number" ? numberText(cell).replace(".", decimal) : cell.replace(/\r\n?|\n/g, " ");
  return /[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** In a form that can be neither a code, nor a whole number with its thousands marked. */
function numberText(value: number): string {
  if (Math.abs(value) >= 2 ** 53) return value.toExponential().replace(/(?<=\.\d{3})e/, "0e");
  return String(value).replace(/^-?[1-9]\d{0,2}\.\d{3}(?!\d)/, "$&0");
}
