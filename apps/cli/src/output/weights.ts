// What a learned kernel makes of a table's columns.

import { type AnyModel, weightShares } from "@svm/core";
import type { Fact } from "../terminal/print.js";

const LISTED = 10;

export function sharesOfWeight(model: AnyModel): [name: string, share: string][] {
  return weightShares(model).map(({ name, share }) => [name, `${(100 * share).toFixed(1)}%`]);
}

export function weightFacts(model: AnyModel): Fact[] {
  const shares = sharesOfWeight(model);
  if (shares.length === 0) return [];
  const listed = shares.slice(0, LISTED).map((entry) => entry.join(" "));
  const more = shares.length > LISTED ? ` and ${shares.length - LISTED} more (see svm inspect)` : "";
  return [["Weights", listed.join(", ") + more]];
}
