import { isRecord } from "../errors.js";
import { oneOf, type Rule } from "../options.js";
import type { DateOrder } from "./dates.js";
import type { Decimal } from "./numbers.js";

/** How a column's numbers or dates are written. */
export interface CellFormat {
  readonly decimal?: Decimal;
  /** A currency, a percent sign, or a measure such as "mm". */
  readonly unit?: string;
  readonly dateOrder?: DateOrder;
  /** What the 12 of a time such as 12:30 counts. With "unknown", times in any other form are refused. */
  readonly pairs?: "hours" | "minutes" | "unknown";
}

export function isCellFormat(value: unknown): boolean {
  return (
    isRecord(value) &&
    oneOf(".", ",").accepts(value.decimal ?? ".") &&
    oneOf("dmy", "mdy").accepts(value.dateOrder ?? "dmy") &&
    oneOf("hours", "minutes", "unknown").accepts(value.pairs ?? "hours") &&
    typeof (value.unit ?? "") === "string"
  );
}

export const CELL_FORMATS: Rule = {
  expected: "an object that gives each column its { decimal, unit, dateOrder }",
  accepts: (value) => isRecord(value) && Object.values(value).every(isCellFormat),
};
