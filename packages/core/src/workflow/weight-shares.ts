import type { TableEncoding } from "@svm/features";
import { sum } from "@svm/linalg";
import type { AnyModel } from "@svm/model";

/** One column's part of all the weight in a kernel. */
export interface WeightShare {
  /** A column, or for a contrast "a against b". */
  readonly name: string;
  readonly share: number;
}

/** The columns and contrasts with their shares of the weight, the heaviest first. None if no weights were given or learned. */
export function weightShares({ table, state }: AnyModel): WeightShare[] {
  const columns = (table ?? []).flatMap((column) =>
    column.type === "ignore" || column.weight === undefined ? [] : [{ name: column.name, weight: column.weight }],
  );
  if (columns.length === 0) return [];
  const { contrasts = [] } = state.steps[0] as TableEncoding;
  const all = [...columns, ...contrasts.map(({ columns: pair, weight }) => ({ name: pair.join(" against "), weight }))];
  const total = sum(all.map(({ weight }) => weight)) || 1;
  return all.sort((a, b) => b.weight - a.weight).map(({ name, weight }) => ({ name, share: weight / total }));
}
