import type { Warning } from "@svm/linalg";
import type { DateOrder } from "../cells/dates.js";
import type { Words } from "../cells/missing.js";
import type { Decimal } from "../cells/numbers.js";
import type { CellFormat, TypeName } from "../types/list.js";

/** The roles of the columns that are not learned from. A "copy" is the target under other names, and "asked" is what the caller left out. */
export const UNUSED_ROLES = ["target", "copy", "group", "weight", "identifier", "constant", "empty", "asked"] as const;
export type UnusedRole = (typeof UNUSED_ROLES)[number];

/** What a column is for. */
export type Role = "feature" | UnusedRole;

/** A column that is learned from. */
export interface UsedColumn<Type extends TypeName = TypeName> {
  readonly name: string;
  readonly role: "feature";
  readonly type: Type;
  readonly format: CellFormat;
  /** Whether a row may lack the key itself. */
  readonly optional: boolean;
}

/** Its cells are never read as features, so it has no type. */
export interface UnusedColumn {
  readonly name: string;
  readonly role: UnusedRole;
  readonly type?: undefined;
  readonly format?: undefined;
}

/** One column: its name, its role, and how its cells are read. */
export type SchemaColumn = UsedColumn | UnusedColumn;

/** How the training rows were written. A model keeps it, so that later ones are read the same way. */
export interface Spelling extends Required<Words> {
  readonly decimal: Decimal | null;
  readonly dateOrder: DateOrder | null;
  /** By column, its unit, and a decimal mark or date order of its own. */
  readonly formats: Readonly<Record<string, CellFormat>>;
}

/** What each column of a table is, and how it is written. */
export interface Schema {
  readonly columns: readonly SchemaColumn[];
  readonly spelling: Spelling;
  /** The readings that could be wrong. */
  readonly warnings: readonly Warning[];
}

/** A column as `model.table` has it. */
export type SavedColumn =
  | { readonly name: string; readonly type: TypeName; readonly optional: boolean }
  | { readonly name: string; readonly type: "ignore"; readonly reason: UnusedRole };

/** The schema that a model keeps in its `table` and its spelling. */
export function schemaOf(table: readonly SavedColumn[], spelling: Spelling): Schema {
  const columns = table.map((column): SchemaColumn => {
    const { name } = column;
    if (column.type === "ignore") return { name, role: column.reason };
    return { name, role: "feature", type: column.type, format: formatOf(spelling, name), optional: column.optional };
  });
  return { columns, spelling, warnings: [] };
}

export function formatOf({ decimal, dateOrder, formats }: Spelling, name: string): CellFormat {
  const own = Object.hasOwn(formats, name) ? formats[name] : {};
  const format = { ...own, decimal: own.decimal ?? decimal, dateOrder: own.dateOrder ?? dateOrder };
  return Object.fromEntries(Object.entries(format).filter(([, value]) => value));
}

/** The target as the option names it: one column, or the labels' columns joined by commas. */
export function targetOf({ columns }: Schema): string | undefined {
  const names = columns.filter(({ role }) => role === "target").map(({ name }) => name);
  return names.length > 0 ? names.join() : undefined;
}

/** The name of the column that has a role, if any has. */
export function columnFor({ columns }: Schema, role: Role): string | undefined {
  return columns.find((column) => column.role === role)?.name;
}
