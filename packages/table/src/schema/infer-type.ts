// The one place where a column's type is chosen, for a file's text and for plain objects.

import type { Claim, Evidence } from "../types/column-type.js";
import { type CellFormat, CLAIMS, type TypeName } from "../types/list.js";

/** A column as one type reads it. */
export interface Reading {
  /** The rows whose cells are not of the type. */
  readonly misfits: readonly number[];
}

export interface Decision<Read extends Reading> extends Claim<CellFormat> {
  readonly type: TypeName;
  readonly reading: Read;
  /** False if too many cells are not of the type. */
  readonly fits: boolean;
}

/** A column with more distinct values than this holds measurements or names, not categories. */
export const MANY = 20;

/**
 * Offers a column to each of the types. It goes to the first that accepts it and can read all but a few of its cells.
 * Failing that, the result is the first that accepted it, which does not `fit`.
 */
export function inferType<Read extends Reading>(
  column: Evidence<CellFormat>,
  types: readonly TypeName[],
  read: (type: TypeName, format: CellFormat) => Read,
  cellAt: (row: number) => unknown,
): Decision<Read> | undefined {
  let nearest: Decision<Read> | undefined;
  for (const type of types) {
    const claim = CLAIMS[type](column);
    if (!claim) continue;
    const reading = read(type, claim.format);
    const fits = column.isForced || areFew(reading.misfits.slice(claim.excused), column, cellAt);
    if (fits) return { ...claim, type, reading, fits };
    nearest ??= { ...claim, type, reading, fits };
  }
  return nearest;
}

/** Whether the misfits are typing errors. A file's are read as missing, with a warning, and any others are refused. */
function areFew(misfits: readonly number[], column: Evidence<CellFormat>, cellAt: (row: number) => unknown): boolean {
  const count = misfits.length;
  if (count === 0) return true;
  const { filled } = column.survey;
  if (column.file) return count <= Math.max(filled / 20, Math.min(5, filled / 4));
  const values = column.values();
  if (2 * count >= values.length) return false;
  const isWordForMissing = (): boolean => new Set(misfits.map(cellAt)).size <= 3 && new Set(values).size > MANY;
  return count <= Math.max(values.length / 20, 1) || isWordForMissing();
}
