import { checkList, describe, SvmError, toVector } from "@svm/linalg";
import { compareCodePoints, pick } from "@svm/linalg/internal";

/** A class. All the labels of one fit have one type, and come back as given. */
export type Label = number | string | boolean;

export function isLabel(value: unknown): value is Label {
  return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
}

/** Numbers by value, false before true, and strings by code point. */
export function compareLabels(a: Label, b: Label): number {
  return typeof a === "string" && typeof b === "string" ? compareCodePoints(a, b) : Number(a) - Number(b);
}

export function checkLabels<L extends Label>(y: ArrayLike<L>, rows: number): void {
  checkList("y", y);
  checkTargetCount(y.length, rows);
  for (let row = 0; row < rows; row++) {
    if (!isLabel(y[row])) {
      const expected = "expected a finite number, a string or a boolean";
      throw new SvmError(
        "INVALID_DATA",
        `y, row ${row}: ${expected}, got ${describe(y[row])}. Drop rows without a label.`,
      );
    }
    if (typeof y[row] !== typeof y[0]) {
      const found = `${describe(y[row])} is a ${typeof y[row]}, but ${describe(y[0])} in row 0 is a ${typeof y[0]}`;
      throw new SvmError("INVALID_DATA", `y, row ${row}: ${found}. Give all labels one type.`);
    }
  }
}

export function checkPositive<L extends Label>(positive: Label, classes: readonly L[]): L {
  if (classes.includes(positive as L)) return positive as L;
  const known = classes.slice(0, 12).map(describe).join(", ") + (classes.length > 12 ? ", …" : "");
  throw new SvmError(
    "INVALID_OPTION",
    `The positive class, ${describe(positive)}, is not among the classes: ${known}.`,
  );
}

/** The targets of a regression. */
export function toTargets(y: ArrayLike<unknown>, rows: number): Float64Array {
  checkList("y", y);
  checkTargetCount(y.length, rows);
  return toVector("y", y);
}

export function checkTargetCount(count: number, rows: number): void {
  if (count !== rows)
    throw new SvmError("SHAPE_MISMATCH", `X has ${rows} rows but y has ${count} values. Give one for each row.`);
}

/** The sorted classes, and each row's place among them. */
export function encodeLabels<L extends Label>(y: ArrayLike<L>, rows: number): { classes: L[]; codes: Int32Array } {
  checkList("y", y);
  checkTargetCount(y.length, rows);
  const { found, codes } = numberByAppearance(y);
  // Only the distinct labels need checking, until a message needs a row.
  if (!found.every((label) => isLabel(label) && typeof label === typeof found[0])) checkLabels(y, rows);
  const classes = found.toSorted(compareLabels);
  if (classes.every((label, code) => label === found[code])) return { classes, codes };
  return { classes, codes: pick(codesOf(found, classes), codes) };
}

function numberByAppearance<L extends Label>(y: ArrayLike<L>): { found: L[]; codes: Int32Array } {
  const places = new Map<L, number>();
  const codes = new Int32Array(y.length);
  for (let row = 0; row < codes.length; row++)
    codes[row] = places.get(y[row]) ?? places.set(y[row], places.size).size - 1;
  return { found: [...places.keys()], codes };
}

/** −1 for a label that is not among the classes. */
export function codesOf(y: ArrayLike<Label>, classes: readonly Label[]): Int32Array {
  const places = new Map(classes.map((label, code) => [label, code]));
  const codes = new Int32Array(y.length);
  for (let row = 0; row < codes.length; row++) codes[row] = places.get(y[row]) ?? -1;
  return codes;
}
