// Targets with any number of labels for each row.

import { checkList, describe, isList, SvmError } from "@svm/linalg";
import { checkTargetCount, isLabel, type Label } from "./labels.js";

/** A row's labels, in any order. It may have none. */
export type LabelSet<L extends Label = Label> = readonly L[];

export function checkLabelSets(y: ArrayLike<unknown>, rows: number): void {
  checkList("y", y);
  checkTargetCount(y.length, rows);
  let first: Label | undefined;
  for (let row = 0; row < rows; row++) {
    const labels = y[row];
    const refuse = (cause: string): SvmError => new SvmError("INVALID_DATA", `y, row ${row}: ${cause}`, { row });
    if (!isList(labels)) throw refuse(`expected an array of labels, got ${describe(labels)}. Give [] for none.`);
    for (const label of Array.from(labels)) {
      if (!isLabel(label) || (typeof label === "number" && !Number.isInteger(label)))
        throw refuse(`a label must be a whole number, a string or a boolean, got ${describe(label)}.`);
      first ??= label;
      if (typeof label !== typeof first)
        throw refuse(`${describe(label)} and ${describe(first)} are of two types. Give all labels one type.`);
    }
  }
}

/** For each row its rarest label, as text. Folds that share those out give each label its share. */
export function rarestLabels(y: ArrayLike<LabelSet>): string[] {
  const sets = Array.from(y, (labels) => Array.from(labels, String).sort());
  const counts = new Map<string, number>();
  for (const label of sets.flat()) counts.set(label, (counts.get(label) ?? 0) + 1);
  const countOf = (label: string): number => counts.get(label) ?? Infinity;
  return sets.map((labels) =>
    labels.reduce((rarest, label) => (countOf(label) < countOf(rarest) ? label : rarest), ""),
  );
}
