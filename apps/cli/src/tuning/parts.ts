import { type Label, type Matrix, SvmError } from "@svm/core";
import { type Dataset, findColumn, notForLibsvm } from "../input/dataset.js";

/** Some rows of a data set. */
export interface Part extends Dataset {
  readonly groups: readonly Label[] | undefined;
}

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
export function groupsOf({ X, columns }: Dataset, column: string | undefined): Label[] | undefined {
  if (column === undefined) return undefined;
  if (!columns) throw notForLibsvm("group");
  const name = findColumn(columns, column, "--group");
  return (X as Record<string, Label | null>[]).map((row, k) => (row[name] === null ? k : String(row[name])));
}
