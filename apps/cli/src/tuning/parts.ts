import { type Label, type Matrix, SvmError } from "@svm/core";
import { type Dataset, findColumn, notForLibsvm } from "../input/dataset.js";
import { printMessage } from "../output/terminal.js";

/** Some rows of a data set. */
export type Part = Dataset;

export function partOf(whole: Part, chosen: readonly number[]): Part {
  const pick = <Value>(values: readonly Value[]): Value[] => chosen.map((row) => values[row]);
  const { X, y, lines, groups } = whole;
  return {
    ...whole,
    X: Array.isArray(X) ? pick(X) : (X as Matrix).selectRows(chosen),
    y: pick(y),
    rows: chosen.length,
    lines: lines && pick(lines),
    groups: groups && pick(groups),
  };
}

export function labelledPart(whole: Part): Part {
  const labelled = [...whole.y.keys()].filter((row) => whole.y[row] !== null);
  if (labelled.length === 0) throw new SvmError("INVALID_DATA", "No row has a target, so there is nothing to fit.");
  return labelled.length === whole.rows ? whole : partOf(whole, labelled);
}

/** A row with no value in the column is a group of its own. */
export function groupsOf({ X, columns, groups }: Dataset, column: string | undefined): readonly Label[] | undefined {
  if (column === undefined) {
    if (groups) printMessage("note: rows with the same qid stay together, in folds and held out.");
    return groups;
  }
  if (!columns) throw notForLibsvm("group");
  const name = findColumn(columns, column, "--group");
  return (X as Record<string, Label | null>[]).map((row, k) => (row[name] === null ? k : String(row[name])));
}
