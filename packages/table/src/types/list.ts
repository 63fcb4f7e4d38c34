// The one list of column types.

import { isRecord, type Rule } from "@svm/linalg";
import { CATEGORY, claimCategory } from "./category.js";
import type { Claim, ColumnType, Evidence, Values } from "./column-type.js";
import { claimDate, DATE, type DateFormat } from "./date.js";
import { claimNumber, NUMBER, type NumberFormat } from "./number.js";
import { claimText, TEXT } from "./text.js";
import { claimTime, TIME, type TimeFormat } from "./time.js";
import { claimVector, VECTOR } from "./vector.js";

/** A column is offered to them in this order. */
const TYPES = { vector: VECTOR, number: NUMBER, date: DATE, time: TIME, text: TEXT, category: CATEGORY };

/**
 * `undefined` declines the column. A few cells need not fit: `inferType` counts those. These stand apart from the types, so that
 * an app that only predicts does not bundle them.
 */
export const CLAIMS: Readonly<Record<TypeName, (column: Evidence<CellFormat>) => Claim<CellFormat> | undefined>> = {
  vector: claimVector,
  number: claimNumber,
  date: claimDate,
  time: claimTime,
  text: claimText,
  category: claimCategory,
};

/** How a column's cells are written. */
export interface CellFormat extends NumberFormat, DateFormat, TimeFormat {}

/** The types that a column may have. */
export type TypeName = keyof typeof TYPES;
/** The types whose cells are each read as one number. */
export type QuantityType = {
  [Name in TypeName]: (typeof TYPES)[Name]["gives"] extends "quantity" ? Name : never;
}[TypeName];
export type ValueOf<Name extends TypeName> = Values[(typeof TYPES)[Name]["gives"]];

export const TYPE_NAMES = Object.keys(TYPES) as readonly TypeName[];

export function columnType(name: TypeName): ColumnType<keyof Values, CellFormat> {
  return TYPES[name] as ColumnType<keyof Values, CellFormat>;
}

export function isQuantity(name: TypeName): name is QuantityType {
  return TYPES[name].gives === "quantity";
}

/** Whether a column of the type could be an identifier, a group or the target under other names. */
export function canName(name: TypeName): boolean {
  const { gives, numbersThings = false } = columnType(name);
  return gives === "category" || numbersThings;
}

/** Whether a file's cells of this type are passed on as they are written. */
export function staysText(name: TypeName): boolean {
  return !TYPES[name].inFile;
}

export function isCellFormat(value: unknown): boolean {
  const rules = TYPE_NAMES.flatMap((name) => Object.entries<Rule>(TYPES[name].formatRules as Record<string, Rule>));
  return isRecord(value) && rules.every(([key, { accepts }]) => (value[key] ?? null) === null || accepts(value[key]));
}

export const CELL_FORMATS: Rule = {
  expected: "an object that gives each column its { decimal, unit, dateOrder }",
  accepts: (value) => isRecord(value) && Object.values(value).every(isCellFormat),
};

/** What a column's format adds to one that it shares with others. */
export function formatBeyond(format: CellFormat, shared: CellFormat): CellFormat | undefined {
  const own = Object.entries(format).filter(([key, value]) => value && value !== shared[key as keyof CellFormat]);
  return own.length > 0 ? Object.fromEntries(own) : undefined;
}
