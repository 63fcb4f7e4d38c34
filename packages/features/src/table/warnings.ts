import { counted, describe, remedy, type Warning, warning } from "@svm/linalg";
import { findTwoSpellings, type UnusedRole } from "@svm/table/internal";
import type { TableColumn } from "../table-columns.js";

/** The other roles are the caller's own choice. */
const REASONS: Partial<Record<UnusedRole, string>> = {
  identifier: "looks like an identifier",
  constant: "is constant",
  empty: "is empty",
};
const LISTED = 12;

function list(items: readonly string[]): string {
  return items.slice(0, LISTED).join(", ") + (items.length > LISTED ? ` and ${items.length - LISTED} more` : "");
}

const MARKER = /^-?(99+|99+[078]|888+|777+)(\.9+|\.25)?$|^(-?32767|-32768|65535)$/;

/** A value such as −9999 that lies far from all the others, as a missing-value marker does. */
export function findMarker(values: readonly number[]): number | undefined {
  const markers = new Set<number>();
  let least = Infinity;
  let most = -Infinity;
  for (const value of values) {
    if (Math.abs(value) >= 99 && MARKER.test(String(value))) markers.add(value);
    else {
      least = Math.min(least, value);
      most = Math.max(most, value);
    }
  }
  const span = most - least;
  const isFar = (value: number): boolean =>
    value > most + 2 * span || value < least - 2 * span || (value < 0 && least >= 0);
  return span > 0 ? [...markers].find(isFar) : undefined;
}

/** `markers` maps a description of each column to its suspected marker. */
export function markerWarnings(markers: ReadonlyMap<string, number>): Warning[] {
  if (markers.size === 0) return [];
  const found = list([...markers].map(([place, value]) => `${value} in ${place}`));
  const values = [...new Set(markers.values())];
  const message = `A value far from all the others looks like a marker for a missing value: ${found}.`;
  return [
    warning("LIKELY_MISSING_MARKER", message, remedy("If so, list it as missing", "missing", values.map(String))),
  ];
}

/** Warns of columns that were left out and values that were filled in. */
export function tableWarnings(columns: readonly TableColumn[], givenFills: ReadonlyMap<string, unknown>): Warning[] {
  const leftOut = columns.flatMap((column) =>
    column.type === "ignore" && REASONS[column.reason] ? [`${describe(column.name)} ${REASONS[column.reason]}`] : [],
  );
  const imputed = columns.flatMap((column) => {
    if (column.type === "ignore" || column.type === "text" || column.missing === 0 || givenFills.has(column.name))
      return [];
    const fill =
      column.type === "category" ? "a category of their own" : column.type === "vector" ? "the mean" : "the median";
    return [`${counted(column.missing, "value")} of ${describe(column.name)} by ${fill}`];
  });
  const warnings: Warning[] = [];
  if (leftOut.length > 0) {
    const keep = remedy("To keep one, give its type", "types");
    warnings.push(warning("COLUMN_LEFT_OUT", `Columns were left out: ${list(leftOut)}.`, keep));
  }
  if (imputed.length > 0) {
    const choose = remedy("You can choose the value", "fill");
    warnings.push(warning("VALUES_IMPUTED", `Missing values were filled in: ${list(imputed)}.`, choose));
  }
  const measures = columns.filter(
    (column) =>
      column.type === "category" &&
      column.categories.length > LISTED &&
      column.categories.every((text) => /^$|^\d[\d.,]* ?\p{L}+$/u.test(text)),
  );
  if (measures.length > 0) {
    const names = list(measures.map(({ name }) => describe(name)));
    const message = `Numbers with a unit, such as "52 kg", became categories in ${names}. To keep their order, give every cell the same unit.`;
    warnings.push({ code: "MEASURES_AS_CATEGORIES", message });
  }
  const similar = columns.flatMap((column) => {
    // In a code of two letters, case has meaning, so only a full stop makes two spellings.
    const pair = column.type === "category" ? findTwoSpellings(column.categories) : undefined;
    return pair?.some((text) => text.endsWith("."))
      ? `${pair.map(describe).join(" and ")} in ${describe(column.name)}`
      : [];
  });
  if (similar.length > 0) {
    const message = `These count as two categories: ${list(similar)}. If they are one, spell them alike.`;
    warnings.push({ code: "SIMILAR_CATEGORIES", message });
  }
  return warnings;
}
