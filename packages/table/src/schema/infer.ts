import { checkOptions, describe, SvmError, type Warning, warning } from "@svm/linalg";
import { readDate } from "../cells/dates.js";
import { MissingWords, type Words } from "../cells/missing.js";
import { readMeasure, readNumber } from "../cells/numbers.js";
import { readTime } from "../cells/times.js";
import { textOf } from "../cells/values.js";
import { cellsByName, columnFinder, columnNames, type TableRow, toTableRows } from "../columns/rows.js";
import type { NamedRows } from "../columns/table.js";
import type { RowClasses } from "../types/column-type.js";
import { type CellFormat, canName, formatBeyond, isQuantity, type TypeName } from "../types/list.js";
import { MANY } from "./infer-type.js";
import { typeOf } from "./object-column.js";
import { givenSpelling, SCHEMA_RULES, type SchemaOptions } from "./options.js";
import { inferRole, unnamedIndex } from "./roles.js";
import { formatOf, type Role, type Schema, type SchemaColumn, type UnusedRole, type UsedColumn } from "./schema.js";
import { findTargets } from "./target.js";
import { classesOf } from "./target-classes.js";
import { isFilledForOneClass, isTargetCopy } from "./target-copy.js";

/** What a fit adds to the options. */
export interface Training {
  /** A row of weight 0 shows how a column is written, and nothing else. */
  readonly weights?: Float64Array;
  /** Unless the target is named, it is any column equal to this. */
  readonly y?: ArrayLike<unknown>;
  /** To find outliers, a constant column is of use: a new value there marks one. */
  readonly keepConstant?: boolean;
}

/** Infers each column's type, spelling and role. */
export function inferSchema(rows: readonly object[], options: SchemaOptions = {}): Schema {
  return trainingSchema(toTableRows(rows), checkOptions("inferSchema", options, SCHEMA_RULES));
}

/** `inferSchema` for checked rows and options. */
export function trainingSchema(rows: readonly TableRow[], options: SchemaOptions, training: Training = {}): Schema {
  const { weights, y, keepConstant } = training;
  const names = columnNames(rows);
  const cellsOf = cellsByName(rows, names);
  const find = columnFinder(names);
  const roles = givenRoles(options, names);
  const types = new Map(Object.entries(options.types ?? {}).map(([name, type]) => [find(name), type]));
  const optional = new Set(options.optional?.map(find));
  const spelling = givenSpelling(options);
  const words = new MissingWords(spelling);
  const index = unnamedIndex(names);
  const hasZeroWeights = weights?.includes(0);
  const counts = (row: number): boolean => weights?.[row] !== 0;
  const targets = names.filter((name) => roles.get(name) === "target");
  let targetClasses: RowClasses | undefined;
  const classes = (): RowClasses => {
    targetClasses ??= classesOf(y?.length === rows.length ? [Array.from(y)] : targets.map(cellsOf));
    return targetClasses;
  };
  const hasTarget = y?.length === rows.length || targets.length > 0;

  const examine = (name: string): Examined[] => {
    const role = roles.get(name);
    if (role) return [{ name, role }];
    const cells = cellsOf(name);
    const forced = types.get(name);
    const lacksKeys = cells.includes(undefined);
    // A key may be as private as a value.
    const isRare =
      lacksKeys && cells.filter((cell, row) => cell !== undefined && counts(row)).length < (options.minCount ?? 0);
    if (isRare && !forced) return [];
    const seeksTarget = options.target === undefined && !forced && names.length > 1;
    if (y && seeksTarget && cells.every((cell, row) => !counts(row) || isSame(cell, y[row])))
      return [{ name, role: "target" }];
    const given = formatOf(spelling, name);
    const decision = typeOf(name, cells, { given, forced, words, counts, classes: hasTarget ? classes : undefined });
    const { type, reading } = decision;
    const counted = hasZeroWeights ? reading.values.filter((_, row) => counts(row)) : reading.values;
    const hasMissing = counted.includes(null);
    const values = hasMissing ? counted.filter((value) => value !== null) : counted;
    const found = forced ? "feature" : inferRole({ name, type, values, hasMissing, isUnnamed: name === index });
    const own = formatBeyond(decision.needed ?? decision.format, given);
    const column = { type, format: { ...given, ...own }, optional: optional.has(name) || lacksKeys };
    const warnings = (decision.doubts ?? []).flatMap((doubt) =>
      doubt ? [warning(doubt.code, doubt.cause, ...(doubt.remedies ?? []))] : [],
    );
    return [{ name, role: found === "constant" && keepConstant ? "feature" : found, column, own, warnings }];
  };
  const examined = withoutTargetCopies(names.flatMap(examine), cellsOf, types);

  // With nothing else to learn from, 1, 2, 3 … is the x of a curve.
  const keepsCounters = !examined.some(({ role }) => role === "feature");
  const formats = new Map(Object.entries(spelling.formats));
  const warnings: Warning[] = [];
  const columns = examined.map(({ name, role, column, own, warnings: doubts = [] }): SchemaColumn => {
    const isKept = role === "feature" || (keepsCounters && role === "identifier" && column && isQuantity(column.type));
    if (!column || !isKept) return { name, role: role as UnusedRole };
    if (own) formats.set(name, { ...formats.get(name), ...own });
    warnings.push(...doubts);
    return { name, role: "feature", ...column };
  });
  return { columns, spelling: { ...spelling, formats: Object.fromEntries(formats) }, warnings };
}

/** A copy stays if it is all that there is to learn from. */
function withoutTargetCopies(
  examined: readonly Examined[],
  cellsOf: (name: string) => unknown[],
  forced: ReadonlyMap<string, TypeName>,
): readonly Examined[] {
  const targets = examined.filter(({ role }) => role === "target");
  if (targets.length !== 1) return examined;
  const target = targets[0].name;
  const y = cellsOf(target);
  const isCopy = ({ name, role, column }: Examined): boolean => {
    if (role !== "feature" || forced.has(name) || !column) return false;
    const cells = cellsOf(name);
    return isFilledForOneClass(cells, y) || (canName(column.type) && isTargetCopy(name, cells, target, y));
  };
  const marked = examined.map((column): Examined => (isCopy(column) ? { name: column.name, role: "copy" } : column));
  return marked.some(({ role }) => role === "feature") ? marked : examined;
}

interface Examined {
  readonly name: string;
  readonly role: Role;
  /** Absent where the role was given. */
  readonly column?: Pick<UsedColumn, "type" | "format" | "optional">;
  /** What the cells add to the given spelling. */
  readonly own?: CellFormat;
  readonly warnings?: readonly Warning[];
}

function givenRoles(options: SchemaOptions, names: readonly string[]): Map<string, UnusedRole> {
  const find = columnFinder(names);
  const targets = options.target === undefined ? [] : findTargets(names, options.target);
  const roles = new Map<string, UnusedRole>(targets.map((name) => [name, "target"]));
  for (const role of ["weight", "group"] as const) {
    if (options[role] === undefined) continue;
    const name = find(options[role]);
    if (roles.has(name))
      throw new SvmError(
        "INVALID_OPTION",
        `${describe(name)} is the ${roles.get(name)}, so it cannot be the ${role} too.`,
      );
    roles.set(name, role);
  }
  for (const name of options.ignore?.map(find) ?? []) if (!roles.has(name)) roles.set(name, "asked");
  return roles;
}

function isSame(cell: unknown, label: unknown): boolean {
  return textOf(cell) === textOf(label) || (typeof label === "number" && Number(textOf(cell) || NaN) === label);
}

/**
 * The declared categories that could be taken for quantities. Two numbers give the same model as two categories, in half the
 * features. Many dates or times were only declared as categories by a converter, which does so with all text.
 */
export function declaredTypes({ categories }: NamedRows, missing: Words["missing"]): Record<string, TypeName> {
  const listed = new Set(missing?.map((word) => word.toLowerCase()));
  const looksNumeric = (values: readonly unknown[]): boolean => {
    const texts = values.map(String);
    const numbers = texts.filter((text) => readNumber(text) !== undefined).length;
    const others = texts.length > MANY ? 0 : texts.filter(isOtherQuantity).length;
    // Numbers beside a word that the user calls missing were only declared as categories by a converter.
    if (values.some((value) => typeof value === "string" && listed.has(value.toLowerCase()))) return false;
    return 2 * (numbers + others) >= values.length && (values.length > 2 || numbers < values.length);
  };
  return Object.fromEntries(
    [...(categories ?? [])].filter(([, values]) => looksNumeric(values)).map(([name]) => [name, "category"]),
  );
}

function isOtherQuantity(text: string): boolean {
  return (readMeasure(text) ?? readDate(text)) !== undefined || !Number.isNaN(readTime(text));
}
