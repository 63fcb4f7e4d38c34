import { findMarker } from "@svm/features/internal";
import type { Table } from "./options.js";

/** A marker is a run of nines or the like. A positive one may be a real price or count. */
const HIGHEST_MARKER = -99;

/** Numbers such as −9999 that stand for a missing value: in each column that has one, it lies far from all the others. */
export function findMissingMarkers(rows: Table["rows"], columns: readonly string[]): number[] {
  const markers = new Set<number>();
  const real = new Set<number>();
  for (const name of columns) {
    if (!rows.some((row) => typeof row[name] === "number" && row[name] <= HIGHEST_MARKER)) continue;
    const values = rows.map((row) => row[name]).filter((value) => typeof value === "number");
    const marker = findMarker(values);
    for (const value of values) if (value <= HIGHEST_MARKER) (value === marker ? markers : real).add(value);
  }
  return [...markers].filter((marker) => !real.has(marker));
}
