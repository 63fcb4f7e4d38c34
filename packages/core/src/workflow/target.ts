// Which column of a table is the target, and how its labels are read.

import { inferTask } from "@svm/features";
import { wordOf } from "@svm/features/internal";
import { SvmError, type Warning } from "@svm/linalg";
import { checkPositive, type Label } from "../multiclass/labels.js";
import type { Table } from "./options.js";

export function columnsOf({ columns, rows }: Table): readonly string[] {
  if (columns) return columns;
  const names = new Set<string>();
  for (const row of rows) for (const name of Object.keys(row)) names.add(name);
  return [...names];
}

/** The only column called target, label, class or y, or the last one of an ARFF file or a file with no header. Else `undefined`. */
export function defaultTarget(table: Table): string | undefined {
  const columns = columnsOf(table);
  if (table.dialect?.header === false) return columns.at(-1);
  const likely = columns.filter((name) => /^(target|label|class|y)$/i.test(name));
  return likely.length === 1 ? likely[0] : table.categories && columns.at(-1);
}

/**
 * Whether a column that `parseCsv` read as numbers must be read as `text` to serve as labels. As numbers, 1.1 and 1.10
 * would be one class, and "36 months" would lose its name.
 */
export function needsTextLabels(table: Table & { readonly warnings: readonly Warning[] }, name: string): boolean {
  if (table.warnings.some(({ code, column }) => code === "SAME_NUMBER" && column === name)) return true;
  const hasWordUnit = /^\p{L}+$/u.test(table.dialect?.formats?.[name]?.unit ?? "");
  return hasWordUnit && inferTask(table.rows.map((row) => row[name])) === "classification";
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
