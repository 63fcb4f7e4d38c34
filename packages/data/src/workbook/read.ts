// The cells of an .xlsx workbook's sheets. It is loaded on demand, with its library.

import { counted, describe, remedy, SvmError } from "@svm/linalg";
import { type FileWarning, memoised, nameKey } from "@svm/table/internal";
import { readXlsx, type Sheet as StoredSheet } from "hucre/xlsx";
import { lineWarning } from "../at-line.js";
import { checkMemory } from "../limits.js";
import { checkArchive, columnNumber, filledRange, worksheetPaths } from "./archive.js";
import { type DateSystem, formatted, serialOf, unitOf } from "./cells.js";
import { listSheets, type Sheet, type SheetCell } from "./sheets.js";

const BUILT_IN_DATE = "yyyy-mm-dd";
/** Such as SUM(B2:B40), or a table's SUBTOTAL(109,[price]). */
const AGGREGATE =
  /^(?:(?:SUM|AVERAGE|MEDIAN|COUNTA?|MIN|MAX)\(|SUBTOTAL\(\d+,)(?:\$?([A-Z]+)\$?\d+:\$?\1\$?(\d+)|\w*\[[^[\]@]+\])\)$/i;

export async function sheetsOf(bytes: Uint8Array, wanted: string | undefined): Promise<Sheet[]> {
  try {
    checkArchive(bytes);
    const listed: { name: string; hidden?: boolean; veryHidden?: boolean }[] = [];
    const { dateSystem = "1900" } = await readXlsx(bytes, { sheets: (sheet) => listed.push(sheet) === 0 });
    const names = listed.map(({ name }) => name);
    const visible = listed.filter(({ hidden, veryHidden }) => !hidden && !veryHidden).map(({ name }) => name);
    const chosen = new Set(wanted === undefined ? visible : [findSheet(names, wanted)]);
    const paths = worksheetPaths(bytes).map((path, k) => (chosen.has(names[k]) ? path : undefined));
    const { sheets } = await readXlsx(bytes, {
      sheets: ({ index }) => paths[index] !== undefined,
      range: filledRange(
        bytes,
        paths.filter((path) => path !== undefined),
      ),
      dateSystem: "1904",
      readStyles: true,
    });
    const filled = sheets.map((sheet) => readSheet(sheet, dateSystem)).filter(({ rows }) => rows.length > 0);
    if (filled.length > 0) return filled;
    const finding = wanted === undefined ? "every visible sheet is empty" : `the sheet ${describe(wanted)} is empty`;
    throw new SvmError("INVALID_FILE", `There are no rows: ${finding}. ${listSheets(names)}`);
  } catch (error) {
    if (error instanceof SvmError) throw error;
    const { message } = error as Error;
    throw new SvmError("INVALID_FILE", `The workbook cannot be read (${message}). Is it damaged or cut off?`);
  }
}

/** By name, or else by number from 1. */
function findSheet(names: readonly string[], wanted: string): string {
  const byNumber = /^\d+$/.test(wanted) ? names[Number(wanted) - 1] : undefined;
  const found =
    names.find((name) => name === wanted) ?? names.find((name) => nameKey(name) === nameKey(wanted)) ?? byNumber;
  if (found !== undefined) return found;
  throw new SvmError("INVALID_OPTION", `There is no sheet ${describe(wanted)}. ${listSheets(names)}`);
}

function readSheet(sheet: StoredSheet, system: DateSystem): Sheet {
  const totals = new Set<number>();
  const formulas: { row: number; value: unknown }[] = [];
  const rows = sheet.rows.map((values, row) =>
    values.map((value, column): SheetCell => {
      const { formula, style } = sheet.cells?.get(`${row},${column}`) ?? {};
      if (formula !== undefined) formulas.push({ row, value });
      if (formula && isTotal(formula, row, column)) totals.add(row);
      if (value instanceof Date) return formatted(serialOf(value), style?.numFmt ?? BUILT_IN_DATE, system);
      if (typeof value === "number") return style?.numFmt ? formatted(value, style.numFmt, system) : value;
      return typeof value === "boolean" ? String(value).toUpperCase() : (value ?? "").trim();
    }),
  );
  addUnits(rows, sheet);
  // A cell that is merged downwards holds its value for each of those rows. One merged across is a title or a group's name.
  let copied = 0;
  for (const { startRow, endRow, startCol } of sheet.merges ?? []) {
    const value = rows[startRow]?.[startCol] ?? "";
    const below = rows.slice(startRow + 1, endRow + 1);
    copied += below.length * (String(value).length + 1);
    checkMemory(copied, 0, 0);
    for (const cells of below) if (value !== "" && cells.some((cell) => cell !== "")) cells[startCol] = value;
  }
  const warnings = uncomputedWarnings(formulas.filter(({ row }) => !totals.has(row)));
  for (const row of totals) rows[row].fill("");
  if (totals.size > 0) {
    const cause = `${counted(totals.size, "row")} from here on ${totals.size > 1 ? "were" : "was"} left out, since a formula there sums up the rows above.`;
    warnings.push(lineWarning("SKIPPED_FOOTER", [...totals][0] + 1, cause));
  }
  return { name: sheet.name, rows: trimmed(rows), warnings };
}

/** A column keeps its unit, as in CSV, so that a later file in another is refused. One that only some numbers show is decoration. */
function addUnits(rows: SheetCell[][], { cells }: StoredSheet): void {
  const unitIn = memoised(unitOf);
  for (const column of rows[0]?.keys() ?? []) {
    const numbered = [...rows.keys()].filter((row) => typeof rows[row][column] === "number");
    const unitAt = (row: number): string | undefined => unitIn(cells?.get(`${row},${column}`)?.style?.numFmt ?? "");
    if (!numbered.every(unitAt)) continue;
    for (const row of numbered) rows[row][column] = { value: rows[row][column] as number, unit: unitAt(row) as string };
  }
}

/** Whether a formula sums up the cells above it in its own column. */
function isTotal(formula: string, row: number, column: number): boolean {
  const found = AGGREGATE.exec(formula);
  if (!found) return false;
  const [, letters, lastRow] = found;
  return letters === undefined
    ? /^SUBTOTAL/i.test(formula)
    : columnNumber(letters) === column + 1 && Number(lastRow) <= row;
}

/** Programs that write formulas cannot work them out. They store no value, or 0 for each. */
function uncomputedWarnings(formulas: readonly { row: number; value: unknown }[]): FileWarning[] {
  const areZeros = formulas.length > 1 && formulas.every(({ value }) => value === 0);
  const first = areZeros ? formulas[0] : formulas.find(({ value }) => value === null);
  if (!first) return [];
  const cause = areZeros
    ? "every formula has the stored value 0, so they may never have been worked out."
    : "a formula has no stored value, and was read as missing, as any others like it are.";
  return [
    lineWarning(
      "UNCOMPUTED_FORMULA",
      first.row + 1,
      cause,
      remedy("Open the workbook in a spreadsheet program, and save it"),
    ),
  ];
}

/** Without the empty margins to the left, to the right and below. Rows keep their numbers. */
function trimmed(rows: SheetCell[][]): SheetCell[][] {
  const isFilled = (cell: SheetCell): boolean => cell !== "";
  const filled = rows.filter((cells) => cells.some(isFilled));
  const left = filled.reduce((least, cells) => Math.min(least, cells.findIndex(isFilled)), Infinity);
  const right = filled.reduce((most, cells) => Math.max(most, cells.findLastIndex(isFilled)), 0);
  const height = rows.findLastIndex((cells) => cells.some(isFilled)) + 1;
  return rows.slice(0, height).map((cells) => cells.slice(left, right + 1));
}
