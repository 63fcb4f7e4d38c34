// The warnings about cells of a file that were read as missing, or lost digits.

import { counted, type Diagnostic, describe, remedy, warning } from "@svm/linalg";
import type { Tally } from "../columns/survey.js";
import type { Cells } from "../columns/table.js";
import type { Doubt, FileSpelling } from "../types/column-type.js";
import type { CellFormat } from "../types/list.js";

export interface FileWarning extends Diagnostic {
  readonly code: string;
}

const STRAYS_SHOWN = 5;

export function warningOf(
  { code, row, cause, remedies = [] }: Doubt,
  column: string,
  lines: readonly number[],
): FileWarning {
  const line = lines[row];
  const named = remedies.map((way) =>
    way.option === "text" || way.option === "numbers" ? { ...way, value: [column] } : way,
  );
  return { ...warning(code, `line ${line}, column ${describe(column)}: ${cause}`, ...named), line, column };
}

export function strayDoubt(
  misfits: readonly number[],
  cells: Cells<string>,
  lines: readonly number[],
  problemOf: (text: string) => ReturnType<FileSpelling<CellFormat>["problem"]>,
): Doubt | undefined {
  if (misfits.length === 0) return undefined;
  const [row, ...rest] = misfits.slice(0, STRAYS_SHOWN);
  const others = rest.map((other) => `${describe(cells.at(other))} on line ${lines[other]}`);
  if (misfits.length > STRAYS_SHOWN) others.push(counted(misfits.length - STRAYS_SHOWN, "more value"));
  const [problem, ...specific] = problemOf(cells.at(row) as string);
  const cause =
    `${describe(cells.at(row))} ${problem}, and was read as missing` +
    `${others.length > 0 ? `, as were ${others.join(", ")}` : ""}. Correct it if it is a mistake.`;
  const remedies = [
    ...specific,
    remedy("If it means no value, list it as missing", "missing"),
    remedy("To keep it, read the column as text", "text"),
  ];
  return { code: "STRAY_VALUE", row, cause, remedies };
}

export function codeDoubt({ count, cell, row }: Tally): Doubt | undefined {
  if (count === 0) return undefined;
  const cause = `${describe(cell)} looks like a code, but was read as a number like the rows before it.`;
  return {
    code: "CODE_AS_NUMBER",
    row,
    cause,
    remedies: [remedy("To keep its digits, read the column as text", "text")],
  };
}

export function noneDoubt({ count, cell, row }: Tally): Doubt | undefined {
  if (count === 0) return undefined;
  const cause = `${describe(cell)} was read as missing, in ${counted(count, "row")}. If it means zero, write 0.`;
  return {
    code: "NONE_AS_MISSING",
    row,
    cause,
    remedies: [remedy("If it is a category, read the column as text", "text")],
  };
}
