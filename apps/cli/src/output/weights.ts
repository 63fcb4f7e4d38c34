// What a learned kernel makes of a table's columns.

import type { AnyModel } from "@svm/core";
import { sum } from "@svm/linalg";
import type { Fact } from "../terminal/print.js";

const LISTED = 10;

/** The columns and contrasts with their shares of the weight, the heaviest first. None if no weights were given or learned. */
export function sharesOfWeight({ table, state }: AnyModel): [name: string, share: string][] {
  const columns = (table ?? []).flatMap((column) =>
    column.type === "ignore" || column.weight === undefined ? [] : [{ name: column.name, weight: column.weight }],
  );
  if (columns.length === 0) return [];
  const { contrasts = [] } = state.steps[0] as {
    contrasts?: readonly { columns: readonly string[]; weight: number }[];
  };
  const all = [...columns, ...contrasts.map(({ columns: pair, weight }) => ({ name: pair.join(" against "), weight }))];
  const total = sum(all.map(({ weight }) => weight)) || 1;
  return all
    .sort((a, b) => b.weight - a.weight)
    .map(({ name, weight }) => [name, `${((100 * weight) / total).toFixed(1)}%`]);
}

export function weightFacts(model: AnyModel): Fact[] {
  const shares = sharesOfWeight(model);
  if (shares.length === 0) return [];
  const listed = shares.slice(0, LISTED).map((entry) => entry.join(" "));
  const more = shares.length > LISTED ? ` and ${shares.length - LISTED} more (see svm inspect)` : "";
  return [["Weights", listed.join(", ") + more]];
}
