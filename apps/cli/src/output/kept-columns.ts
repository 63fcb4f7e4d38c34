import { SvmError } from "@svm/core";
import { type Dataset, findColumns } from "../input/dataset.js";

/** The columns that --keep names, as the file spells them. */
export function keptNames({ columns, cellsAsWritten }: Dataset, given: readonly string[] | undefined): string[] {
  if (!given) return [];
  if (!columns || !cellsAsWritten)
    throw new SvmError("INVALID_OPTION", "--keep is for CSV and other tables, and this data has no named columns.");
  return [...new Set(findColumns(columns, given, "--keep"))];
}
