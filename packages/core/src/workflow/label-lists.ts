import { isList } from "@svm/linalg";
import type { LabelSet } from "../multiclass/label-sets.js";

/** A JSON array, or a list as Python prints one. */
function parseList(text: string): unknown[] | undefined {
  const inner = /^\[(.*)\]$/s.exec(text.trim())?.[1].trim();
  if (inner === undefined) return undefined;
  const entry = /"(?:[^"\\]|\\.)*"|'((?:[^'\\]|\\.)*)'|-?\d+/g;
  if (!/^[\s,]*$/.test(inner.replace(entry, ""))) return undefined;
  try {
    return Array.from(inner.matchAll(entry), ([whole, quoted]) => quoted?.replace(/\\(.)/g, "$1") ?? JSON.parse(whole));
  } catch {
    return undefined;
  }
}

/**
 * A table's target as sets of labels, or `undefined` if it has one label for each row. It has sets if some cell is an array,
 * or every cell is the text of one. Among those, any other cell is a set of one. `isKnown` says that it has sets.
 */
export function toLabelSets(cells: readonly unknown[], isKnown: boolean = false): (LabelSet | null)[] | undefined {
  const listOf = (cell: unknown): unknown =>
    typeof cell === "string" ? parseList(cell) : isList(cell) ? cell : undefined;
  const filled = cells.filter((cell) => (cell ?? "") !== "");
  if (!isKnown && !filled.some(isList) && !(filled.length > 0 && filled.every(listOf))) return undefined;
  return cells.map((cell) => ((cell ?? "") === "" ? null : Array.from((listOf(cell) ?? [cell]) as LabelSet)));
}
