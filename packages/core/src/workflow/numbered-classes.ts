// Whether a target of many whole numbers holds classes, as 0 to 76 may, or a quantity, as an age does.

import type { TableEncoder } from "@svm/features";
import { type CsrMatrix, Random, sum } from "@svm/linalg";
import { inferTask } from "@svm/table";
import { spaced } from "@svm/table/internal";
import type { Subset } from "./subset.js";

const NAMED_CLASS =
  /(^|[^\p{L}])(class|category|intent|topic|species|cluster|type|id|code|klasse|classe|clase|kategorie|categor[ií]a|catégorie)[^\p{L}]*(index|idx|no|number|label|encoded)?$|类别/u;
/** Some libraries call any target the label. */
const NAMED_LABEL = /(^|[^\p{L}])labels?($|[^\p{L}])|标签/u;
/** How many times as frequent as the median class the largest may be, where only its name says that a target holds classes. */
const MOST_UNEVEN = 4;
const SAMPLE_ROWS = 500;
/** A mean this many standard errors above 0 is no accident. */
const SIGNIFICANT = 4;

/** `undefined` if there is no doubt, and `inferTask` is right. */
export function areNumberedClasses(name: string, rows: Subset, encoder: TableEncoder): boolean | undefined {
  const rowsOf = new Map<number, number[]>();
  for (const [row, label] of rows.y.entries()) {
    if (typeof label !== "number" || Number.isNaN(label)) continue;
    if (!Number.isInteger(label)) return undefined;
    if (!rowsOf.get(label)?.push(row)) rowsOf.set(label, [row]);
  }
  const values = [...rowsOf.keys()].sort((a, b) => a - b);
  const members = values.map((value) => rowsOf.get(value) as number[]);
  const count = sum(members.map(({ length }) => length));
  if (count < 2 * values.length || inferTask(rows.y) === "classification") return undefined;
  if (NAMED_CLASS.test(spaced(name))) return true;
  const isLabel = NAMED_LABEL.test(spaced(name));
  // Classes are numbered from 0 or 1, or from −1 for none, and a sample may lack a few.
  const isNumbering = Math.abs(values[0]) <= 1 && values[values.length - 1] <= 1.25 * values.length;
  if (!isNumbering && !isLabel) return undefined;
  if (isNumbering && isLabel && members.every(({ length }) => length === members[0].length)) return true;
  const order = orderIn(members, rows, encoder);
  if (order) return order === "arbitrary";
  // Counts and amounts crowd at a few values, and thin out from there.
  const sizes = members.map(({ length }) => length).sort((a, b) => a - b);
  return isNumbering && isLabel && sizes[sizes.length - 1] <= MOST_UNEVEN * sizes[sizes.length >> 1];
}

/**
 * Rows with neighbouring values of a quantity are nearly as alike as rows with the same value. Rows of neighbouring classes
 * are no more alike than those of distant ones. `members` has the rows of each value, in the values' order.
 */
function orderIn(
  members: readonly number[][],
  { X, groups }: Subset,
  encoder: TableEncoder,
): "arbitrary" | "meaningful" | undefined {
  const random = new Random(0);
  const pick = <Item>(items: readonly Item[]): Item => items[random.integer(items.length)];
  const drawn = new Map<number, number[]>();
  for (let draw = 0; draw < SAMPLE_ROWS; draw++) {
    // Each value counts alike, so that a crowd of zeros does not pass for a class.
    const place = random.integer(members.length);
    const row = pick(members[place]);
    const same = pick(members[place]);
    // One customer's rows are alike whatever the target is.
    if (same === row || (groups && groups[same] === groups[row])) continue;
    const distant = members[(place + (members.length >> 1)) % members.length];
    drawn.set(row, [row, same, pick(members[place + 1] ?? members[place - 1]), pick(distant)]);
  }
  const sample = [...drawn.values()].flat().map((row) => (X as object[])[row]);
  const features = encoder.fit(X, { keepConstant: true }).transform(sample);
  const nearGaps: number[] = [];
  const farGaps: number[] = [];
  for (let first = 0; first < sample.length; first += 4) {
    const [same, near, far] = [1, 2, 3].map((step) => distance(features, first, first + step));
    if (same === 0) continue;
    nearGaps.push(near - same);
    farGaps.push(far - near);
  }
  if (isAboveZero(nearGaps) && sum(nearGaps) > sum(farGaps)) return "arbitrary";
  return isAboveZero(farGaps) ? "meaningful" : undefined;
}

function isAboveZero(values: readonly number[]): boolean {
  const mean = sum(values) / values.length;
  return mean > (SIGNIFICANT * Math.sqrt(sum(values.map((value) => (value - mean) ** 2)))) / values.length;
}

function distance({ indptr, indices, values }: CsrMatrix, a: number, b: number): number {
  const gaps = new Map<number, number>();
  for (let at = indptr[a]; at < indptr[a + 1]; at++) gaps.set(indices[at], values[at]);
  for (let at = indptr[b]; at < indptr[b + 1]; at++) gaps.set(indices[at], (gaps.get(indices[at]) ?? 0) - values[at]);
  return Math.sqrt(sum([...gaps.values()].map((gap) => gap * gap)));
}
