import { textOf } from "../cells/values.js";
import type { RowClasses } from "../types/column-type.js";
import { toLabelSets } from "./label-sets.js";
import { inferTask } from "./target.js";

/** Any target as classes, to test a column against: its labels, its columns' values, or the quartiles of a quantity. */
export function classesOf(columns: readonly (readonly unknown[])[]): RowClasses {
  const [y] = columns;
  if (columns.length > 1) return y.map((_, row) => columns.map((cells, k) => `${k} ${textOf(cells[row])}`));
  const sets = toLabelSets(y)?.sets;
  if (sets) return sets;
  // Plain objects may hold numbers as text.
  const labels = y.map((cell) =>
    typeof cell === "string" && Number.isFinite(Number(cell || NaN)) ? Number(cell) : cell,
  );
  const sorted =
    inferTask(labels) === "regression" ? Float64Array.from(labels.filter(Number.isFinite) as number[]).sort() : [];
  const quartiles = sorted.length > 0 ? [1, 2, 3].map((k) => sorted[Math.floor((k * sorted.length) / 4)]) : undefined;
  return labels.map((label) => {
    if (textOf(label) === "") return null;
    return [quartiles ? quartiles.filter((edge) => (label as number) > edge).length : label];
  });
}
