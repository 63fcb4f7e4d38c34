// Brings a step that an earlier release saved to today's shape. Each older shape is known by its own fields.

import { isRecord } from "@svm/linalg";

/** Anything else, damaged or not, is returned as it is. */
export function migrateStep(saved: unknown): unknown {
  if (!isRecord(saved) || saved.type !== "table" || !Array.isArray(saved.columns) || !isRecord(saved.spelling))
    return saved;
  const columns = saved.columns.map(withRange);
  if (saved.spelling.formats !== undefined) return { ...saved, columns };
  // The first release kept no format for each column, and took whatever JavaScript takes for a number as that number.
  const withCommas = saved.spelling.decimal === "," ? columns.filter(isRecord) : [];
  const formats = Object.fromEntries(withCommas.map(({ name }) => [name, { takesPoint: true }]));
  return { ...saved, columns, spelling: { ...saved.spelling, formats } };
}

/** A column with no value but 0 was saved with the range [null, null]. */
function withRange(column: unknown): unknown {
  if (!isRecord(column) || !Array.isArray(column.range)) return column;
  return column.range.every((end) => end === null) ? { ...column, range: column.range.map(() => 0) } : column;
}
