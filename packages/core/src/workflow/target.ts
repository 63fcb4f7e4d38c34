// How the labels of a table's target are read.

import { SvmError, type Warning } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { checkPositive } from "@svm/metrics/internal";
import { areNamedByUnit, wordOf } from "@svm/table/internal";
import type { Table } from "./options.js";

/**
 * Whether a column that `parseCsv` read as numbers must be read as `text` to serve as labels. As numbers, 1.1 and 1.10
 * would be one class, and "36 months" would lose its name.
 */
export function needsTextLabels(table: Table & { readonly warnings: readonly Warning[] }, name: string): boolean {
  if (table.warnings.some(({ code, column }) => code === "SAME_NUMBER" && column === name)) return true;
  return areNamedByUnit(
    table.rows.map((row) => row[name]),
    table.dialect?.formats?.[name]?.unit,
  );
}

/** The class that a label from a text file stands for: the same one, or the only one that is spelt alike. */
export function matchClass(label: Label, classes: readonly Label[]): Label {
  if (classes.includes(label)) return label;
  const alike = classes.filter((known) => wordOf(String(known)) === wordOf(String(label)));
  return alike.length === 1 ? alike[0] : typeof classes[0] === "string" ? String(label) : label;
}

/** The one of two classes that the user means, perhaps written as text. */
export function findPositive(given: Label, classes: readonly Label[]): Label {
  if (classes.length !== 2) {
    const found = classes.length === 0 ? "this is a regression" : `there are ${classes.length}`;
    throw new SvmError("INVALID_OPTION", `A positive class or a threshold needs exactly 2 classes, and ${found}.`);
  }
  const isNumber = typeof classes[0] === "number" && typeof given === "string" && Number.isFinite(Number(given || NaN));
  return checkPositive(matchClass(isNumber ? Number(given) : given, classes), classes);
}
