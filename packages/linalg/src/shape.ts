import { describe, SvmError } from "./errors.js";

/** The most rows, columns or stored values in a matrix, since their numbers are 32-bit integers. */
export const MAX_SIZE: number = 2 ** 31 - 1;

export function checkShape(owner: string, rows: number, cols: number): void {
  for (const [name, size] of Object.entries({ rows, cols })) {
    if (!Number.isInteger(size) || size < 0 || size > MAX_SIZE) {
      throw new SvmError(
        "INVALID_DATA",
        `${owner}: ${name} must be a whole number from 0 to ${MAX_SIZE}, got ${describe(size)}.`,
      );
    }
  }
}

export function checkRowNumber(row: number, rows: number): void {
  if (!Number.isInteger(row) || row < 0 || row >= rows) {
    throw new SvmError(
      "INVALID_DATA",
      `There is no row ${describe(row)} in a matrix of ${rows} rows. Rows count from 0.`,
    );
  }
}

export function badEntry(name: string, row: number, column: number, value: unknown): SvmError {
  const missing = value === null || value === undefined || Number.isNaN(value);
  const remedy = missing ? "Fill in missing values or drop their rows." : "Convert it or drop its row.";
  const where = `${name}, row ${row}, column ${column}`;
  return new SvmError("INVALID_DATA", `${where}: expected a finite number, got ${describe(value)}. ${remedy}`);
}

/** The values as a `Float64Array`, copied only if they are not one. Nothing is coerced: `null` would become 0. */
export function toValues(values: ArrayLike<unknown>, refuse: (at: number) => SvmError): Float64Array {
  if (values instanceof Float64Array) return values;
  for (let at = 0; at < values.length; at++) if (typeof values[at] !== "number") throw refuse(at);
  return new Float64Array(values as ArrayLike<number>);
}
