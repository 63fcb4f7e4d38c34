// The column whose rows belong together. A score that splits them is too good to be true.

import { Random } from "@svm/linalg";
import { spaced } from "../cells/names.js";
import { textOf } from "../cells/values.js";
import type { TableRow } from "../columns/rows.js";
import { canName, isQuantity } from "../types/list.js";
import type { Schema } from "./schema.js";
import { inferTask } from "./target.js";

/** Things of which a table may hold several rows each. */
const SUBJECT =
  "(customer|cust|client|user|member|account|patient|pat|subject|subj|participant|person|individual|respondent|household|student|employee|speaker|player|driver|animal|device|machine|sensor|vehicle|serial|session)";
const ID = "(id|uuid|guid|key|no|nr|num|number|code|name|ref)";
const NAMED_SUBJECT = /* @__PURE__ */ (() =>
  new RegExp(`(^|[^\\p{L}])${SUBJECT}[^\\p{L}]*${ID}\\.?$|^id[^\\p{L}]*${SUBJECT}$`, "u"))();
const NAMED_ID = /* @__PURE__ */ (() =>
  new RegExp(`^${SUBJECT}$|(^|[^\\p{L}])(id|uuid|guid|mrn|e.?mail)$|^id[^\\p{L}]`, "u"))();
/** As in P017, C-1042, a UUID or an e-mail address. */
const CODE = /^(?=.*\d{2})[\w#/-]+$|^\S+@\S+$/;

/** Fewer different values than this are taken for categories, such as regions, unless the name says whose they are. */
const FEWEST_IDS = 20;
/** Five folds need as many groups. */
const FEWEST_SUBJECTS = 5;

/**
 * The column of repeating identifiers, if there is one. Its name says that it holds identifiers, or else its values
 * are codes that nearly fix the target. Of several, the one whose name says most wins, and then the one with the largest groups.
 */
export function findGroup(
  rows: readonly TableRow[],
  { columns }: Schema,
  y: readonly unknown[],
  kept: ReadonlySet<string>,
): string | undefined {
  const candidates = columns.flatMap(({ name, role, type }) => {
    const mayName = role === "identifier" || (role === "feature" && canName(type));
    if (!mayName || kept.has(name)) return [];
    const words = spaced(name);
    const strength = NAMED_SUBJECT.test(words) ? 2 : Number(NAMED_ID.test(words));
    if (strength === 0 && type && isQuantity(type)) return [];
    const cells = rows.map((row) => row[name] ?? "");
    const filled = cells.filter((cell) => cell !== "");
    if (filled.some((cell) => typeof cell === "number" && !Number.isInteger(cell))) return [];
    const distinct = new Set(filled);
    if (distinct.size < (strength === 2 ? FEWEST_SUBJECTS : FEWEST_IDS) || distinct.size === filled.length) return [];
    const isId = strength > 0 || ([...distinct].every((cell) => CODE.test(textOf(cell))) && fixesTarget(cells, y));
    return isId ? [{ name, strength, groups: distinct.size }] : [];
  });
  return candidates.sort((a, b) => b.strength - a.strength || a.groups - b.groups)[0]?.name;
}

/** Whether rows of one value differ in their target a quarter as much as any two rows do, or less. */
function fixesTarget(cells: readonly unknown[], y: readonly unknown[]): boolean {
  const isRegression = inferTask(y) === "regression";
  const gap = (a: number, b: number): number =>
    isRegression ? (Number(y[a]) - Number(y[b])) ** 2 || 0 : Number(`${y[a]}` !== `${y[b]}`);
  const random = new Random(0);
  const lastRows = new Map<unknown, number>();
  let within = 0;
  let between = 0;
  for (const [row, cell] of cells.entries()) {
    const last = lastRows.get(cell);
    if (cell !== "") lastRows.set(cell, row);
    if (last === undefined) continue;
    within += gap(row, last);
    between += gap(row, random.integer(y.length));
  }
  return between > 0 && within <= between / 4;
}
