// What a table's target holds: classes, quantities or sets of labels.

import type { TableEncoder } from "@svm/features";
import { describe, remedy, warning } from "@svm/linalg";
import { cellsByName, fromLabelColumns, toLabelSets, toTableRows, withCodesAsText, wordOf } from "@svm/table/internal";
import type { Note } from "./notes.js";
import { areNumberedClasses } from "./numbered-classes.js";
import type { Table, TrainOptions } from "./options.js";
import type { Subset } from "./subset.js";

export interface TableTarget {
  readonly y: Subset["y"];
  /** Whether it holds classes, whatever its values look like. */
  readonly hasClasses?: boolean;
  readonly note?: Note;
}

/** `names` are the target's columns. */
export function readTarget(table: Table, names: readonly string[], { types = {} }: TrainOptions): TableTarget {
  const rows = toTableRows(table.rows);
  if (names.length > 1) return { y: fromLabelColumns(names, names.map(cellsByName(rows, names))) as Subset["y"] };
  if (names.length === 0) return { y: rows.map(() => null) };
  const [name] = names;
  const cells = withCodesAsText(rows.map((row) => row[name] ?? null)) as Subset["y"];
  const isCategory = types[name] === "category";
  const found = isCategory ? undefined : toLabelSets(cells);
  if (!found) return isCategory || table.categories?.has(name) ? { y: cells, hasClasses: true } : inOneSpelling(cells);
  const y = found.sets as Subset["y"];
  if (!found.joiner) return { y };
  const finding = `${describe(name)} holds labels joined by ${describe(found.joiner)}, so a row may have several, or none if its cell is empty.`;
  return {
    y,
    note: warning("JOINED_LABELS", finding, remedy("If each cell is one class, make it a category", "text")),
  };
}

/** Labels that differ only in letter case or spacing, as typed ones do, all get the commonest spelling. */
function inOneSpelling(y: Subset["y"]): TableTarget {
  const counts = new Map<string, number>();
  for (const label of y) if (typeof label === "string") counts.set(label, (counts.get(label) ?? 0) + 1);
  const usual = new Map<string, string>();
  const respelt = new Map<unknown, string>();
  for (const [label] of [...counts].sort(([, a], [, b]) => b - a)) {
    const word = wordOf(label.trim());
    const spelling = usual.get(word);
    if (spelling === undefined) usual.set(word, label);
    else respelt.set(label, spelling);
  }
  if (respelt.size === 0) return { y };
  const [example] = respelt;
  const finding = `Labels that differ only in letter case or spacing, such as ${example.map(describe).join(" and ")}, are one class.`;
  return {
    y: y.map((label) => respelt.get(label) ?? label),
    note: warning("SAME_CLASS", finding, remedy("To keep them apart, make the target a category", "text")),
  };
}

/** Settles whether many whole numbers are classes, where nobody has said. */
export function withNumberedClasses(
  target: TableTarget,
  name: string,
  rows: Pick<Subset, "X" | "groups">,
  encoder: TableEncoder,
): TableTarget {
  const hasClasses = target.hasClasses ? undefined : areNumberedClasses(name, { ...rows, y: target.y }, encoder);
  if (hasClasses === undefined) return target;
  const note = hasClasses
    ? warning(
        "NUMBERED_CLASSES",
        `The whole numbers in ${describe(name)} are taken for the numbers of classes.`,
        remedy("If they are a quantity, fit a regression", "estimator", "SVR"),
      )
    : warning(
        "WHOLE_QUANTITY",
        `The whole numbers in ${describe(name)} are taken for a quantity.`,
        remedy("If they number classes, fit a classifier", "SVC"),
      );
  return { y: target.y, hasClasses, note };
}
