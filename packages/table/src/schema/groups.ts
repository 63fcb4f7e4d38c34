// The column whose rows belong together. A score that splits them is too good to be true.

import { Random, sum } from "@svm/linalg";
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

/** Fewer different values than this are taken for categories, such as regions, unless the name suggests otherwise. */
const FEWEST_IDS = 20;
/** Five folds need as many groups. */
const FEWEST_SUBJECTS = 5;
/** Two rows are alike in a column if they differ this much less than any two rows do. */
const ALIKE = 1 / 4;
/** A category often fixes a column or two, as a city does its latitude and longitude. */
const FEWEST_ALIKE_COLUMNS = 3;
/** These put a share of differing pairs within a few hundredths. */
const MOST_PAIRS = 1000;

type Pair = readonly [number, number];

/**
 * The column of repeating identifiers, if there is one. Its name says that it holds identifiers, or its values are codes
 * that nearly fix the target, or the rows of one value are near copies. Of several, the one whose name says most wins,
 * and then the one with the largest groups. Of those that only near copies point to, the first in the table wins.
 */
export function findGroup(
  rows: readonly TableRow[],
  { columns }: Schema,
  y: readonly unknown[],
  kept: ReadonlySet<string>,
): string | undefined {
  const features = columns.filter(({ role }) => role === "feature").map(({ name }) => name);
  // Identifiers come before measurements, so no later column of numbers is taken for them unless its name says so.
  const firstNumbers = columns.find(({ type }) => type && canName(type) && isQuantity(type))?.name;
  const candidates = columns.flatMap(({ name, role, type }) => {
    const mayName = role === "identifier" || (role === "feature" && canName(type));
    if (!mayName || kept.has(name)) return [];
    const words = spaced(name);
    const strength = NAMED_SUBJECT.test(words) ? 2 : Number(NAMED_ID.test(words));
    const isNumbers = type !== undefined && isQuantity(type);
    if (strength === 0 && isNumbers && name !== firstNumbers) return [];
    const cells = rows.map((row) => row[name] ?? "");
    const filled = cells.filter((cell) => cell !== "");
    if (filled.some((cell) => typeof cell === "number" && !Number.isInteger(cell))) return [];
    const distinct = new Set(filled);
    if (distinct.size < (strength > 0 ? FEWEST_SUBJECTS : FEWEST_IDS) || distinct.size === filled.length) return [];
    const found = { name, strength, groups: distinct.size };
    if (strength === 2 || (strength === 1 && distinct.size >= FEWEST_IDS)) return [found];
    const members = rowsByValue(cells);
    const pairs = pairsOf(members, 0);
    const targetGap = relativeGap((row) => y[row], inferTask(y) === "regression", pairs);
    const areCodes = strength === 0 && !isNumbers && [...distinct].every((cell) => CODE.test(textOf(cell)));
    if (areCodes && targetGap <= ALIKE) return [found];
    // Near copies make a score too good only if they tend to share their target.
    if (!(targetGap <= 1 - ALIKE) || 2 * distinct.size > filled.length) return [];
    const others = features.filter((other) => other !== name);
    // Rows with neighbouring values of a measurement are alike too.
    const isId = areNearCopies(rows, others, pairs) && !(isNumbers && areNearCopies(rows, others, pairsOf(members, 1)));
    return isId ? [{ name, strength, groups: rows.length }] : [];
  });
  return candidates.sort((a, b) => b.strength - a.strength || a.groups - b.groups)[0]?.name;
}

/** The rows of each value, with numbers in their order. */
function rowsByValue(cells: readonly unknown[]): number[][] {
  const rowsOf = new Map<unknown, number[]>();
  for (const [row, cell] of cells.entries()) if (cell !== "" && !rowsOf.get(cell)?.push(row)) rowsOf.set(cell, [row]);
  return [...rowsOf].sort(([a], [b]) => Number(a) - Number(b) || 0).map(([, members]) => members);
}

/** Random pairs of different rows, whose values are `step` places apart. */
function pairsOf(members: readonly number[][], step: number): Pair[] {
  const random = new Random(0);
  const pairs = members
    .slice(step)
    .flatMap((own, place) => own.map((row): Pair => [row, members[place][random.integer(members[place].length)]]));
  return random.shuffle(pairs.filter(([a, b]) => a !== b)).slice(0, MOST_PAIRS);
}

/** How much the rows of a pair differ in a column, as a share of how much those of two pairs do. NaN if none differ. */
function relativeGap(cellAt: (row: number) => unknown, isMeasured: boolean, pairs: readonly Pair[]): number {
  const gap = (a: number, b: number): number =>
    isMeasured
      ? (Number(cellAt(a) ?? NaN) - Number(cellAt(b) ?? NaN)) ** 2 || 0
      : Number(`${cellAt(a)}` !== `${cellAt(b)}`);
  const within = sum(pairs.map(([a, b]) => gap(a, b)));
  return within / sum(pairs.map(([a], k) => gap(a, pairs[(k + 1) % pairs.length][1])));
}

/** Whether the pairs are alike in two thirds of the columns. Exact copies are kept together anyway, and do not count. */
function areNearCopies(rows: readonly TableRow[], names: readonly string[], pairs: readonly Pair[]): boolean {
  const differing = pairs.filter(([a, b]) => names.some((name) => `${rows[a][name]}` !== `${rows[b][name]}`));
  const alike = names.filter((name) => {
    const isMeasured = differing.some(([row]) => typeof rows[row][name] === "number");
    return relativeGap((row) => rows[row][name], isMeasured, differing) <= ALIKE;
  });
  return alike.length >= Math.max(FEWEST_ALIKE_COLUMNS, (2 / 3) * names.length);
}
