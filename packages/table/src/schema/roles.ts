// What a column is for, where the caller has not said.

import { memoised } from "../cells/memoised.js";
import { spaced } from "../cells/names.js";
import { wordOf } from "../cells/values.js";
import { canName, columnType, isQuantity, type TypeName } from "../types/list.js";
import { MANY } from "./infer-type.js";
import type { Role } from "./schema.js";

/** A column whose type is known. */
export interface TypedColumn {
  readonly name: string;
  readonly type: TypeName;
  /** In the order of the rows, without the missing ones. */
  readonly values: readonly unknown[];
  readonly hasMissing: boolean;
  /** Whether it is the index that pandas and R write with no name. */
  readonly isUnnamed: boolean;
}

interface Counted extends TypedColumn {
  /** The number of different values, if they are categories or whole numbers, which alone can name something. */
  readonly distinct: number | undefined;
}

/** The first that holds gives the role. */
const RULES: readonly (readonly [Role, (column: Counted) => boolean])[] = [
  ["empty", ({ values }) => values.every((value) => value === "")],
  ["constant", isConstant],
  ["identifier", isIdentifier],
];

export function inferRole(column: TypedColumn): Role {
  const counted = { ...column, distinct: countDistinct(column) };
  return RULES.find(([, holds]) => holds(counted))?.[0] ?? "feature";
}

function countDistinct({ type, values }: TypedColumn): number | undefined {
  if (!canName(type)) return undefined;
  if (!isQuantity(type)) return new Set((values as string[]).map(memoised(wordOf))).size;
  return values.every(Number.isInteger) ? new Set(values).size : undefined;
}

function isConstant({ type, values, distinct, hasMissing }: Counted): boolean {
  // A column of "x" or nothing is a tick box.
  if (columnType(type).gives === "category") return distinct === 1 && !hasMissing;
  return isQuantity(type) && values.every((value) => value === values[0]);
}

function isIdentifier({ name, type, values, distinct, isUnnamed }: Counted): boolean {
  if (distinct === undefined) return false;
  const count = values.length;
  const isUnique = distinct === count;
  if ((isUnnamed || isNamedLikeId(name)) && ((isUnique && count > 3) || distinct > Math.max(MANY, count / 3)))
    return true;
  if (!isQuantity(type)) return (isUnique && count >= MANY / 2) || distinct > Math.max(MANY, count / 2);
  return isUnique && !/year|month|week|day|hour|time|age/i.test(name) && isCounter(values as number[]);
}

/** The reader's name for the index that pandas and R write with no header, if the table has one. */
export function unnamedIndex(names: readonly string[]): string | undefined {
  const unnamed = names.filter((name) => /^column\d+$/i.test(name));
  if (unnamed.length === names.length || unnamed.some((name) => /n2$/i.test(name))) return undefined;
  return unnamed.find((name) => /n1$/i.test(name));
}

export function isNamedLikeId(name: string): boolean {
  const words = spaced(name);
  return /(^|[^\p{L}])(id|uuid|key|no|nr|number)\.?$|^(row.?)?(index|idx|id)?$|^(level_0|__index_level_0__|_c0|\.\.\.1)$|^(id|unnamed)($|[^\p{L}])|^#$/u.test(
    words,
  );
}

/** Distinct whole numbers that rise in small steps, or are packed so densely that real measurements would have had repeats. */
function isCounter(values: readonly number[]): boolean {
  const count = values.length;
  const span = values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b));
  const rises = values.every((value, k) => k === 0 || value > values[k - 1]);
  return (
    (rises && count >= (values[0] <= 1 ? MANY : 5 * MANY) && span <= 2 * count) || (!rises && count ** 2 > 30 * span)
  );
}
