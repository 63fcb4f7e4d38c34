import { checkList, counted, describe, Random, remedy, SvmError } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { compareLabels, isLabel } from "@svm/metrics/internal";

export interface FoldInput {
  /** The rows to assign, out of `count`. */
  readonly rows: Int32Array;
  readonly count: number;
  /** By row: each fold gets its share of each of these. */
  readonly strata: ArrayLike<Label> | undefined;
  /** By row: those of one group stay together. */
  readonly groups: ArrayLike<Label> | undefined;
  readonly seed: number;
}

function groupRows(rows: Iterable<number>, keyOf: (row: number) => Label): number[][] {
  const grouped = new Map<Label, number[]>();
  for (const row of rows) if (!grouped.get(keyOf(row))?.push(row)) grouped.set(keyOf(row), [row]);
  return [...grouped].sort(([a], [b]) => compareLabels(String(a), String(b))).map(([, members]) => members);
}

/** Each row's part, or −1. Part k gets about `shares[k]` of each stratum, and none is left empty. */
export function assignFolds({ rows, count, strata, groups, seed }: FoldInput, shares: readonly number[]): Int32Array {
  const random = new Random(seed);
  const shuffled = random.shuffle(rows.slice());
  const byStratum = groupRows(shuffled, (row) => strata?.[row] ?? 0);
  const partOf = new Int32Array(count).fill(-1);
  if (groups) return assignGroups(groups, shuffled, byStratum, shares, partOf);
  if (rows.length < shares.length) throw tooFew(counted(rows.length, "row"), shares.length);
  // Each row goes to the part that is furthest behind its share, which spreads every stratum evenly.
  const sizes = shares.map(() => 0);
  for (const [assigned, row] of byStratum.flat().entries()) {
    const lagOf = (part: number): number => (assigned + 1) * shares[part] - sizes[part];
    const isLastChance = rows.length - assigned <= sizes.filter((size) => size === 0).length;
    partOf[row] = isLastChance
      ? sizes.indexOf(0)
      : sizes.reduce((best, _, part) => (lagOf(part) > lagOf(best) + 1e-9 ? part : best), 0);
    sizes[partOf[row]]++;
  }
  return partOf;
}

/** Largest first, each group goes where its strata are furthest short of their shares. */
function assignGroups(
  groups: ArrayLike<Label>,
  shuffled: Int32Array,
  byStratum: readonly number[][],
  shares: readonly number[],
  partOf: Int32Array,
): Int32Array {
  const stratumOf = new Int32Array(partOf.length);
  for (const [stratum, members] of byStratum.entries()) for (const row of members) stratumOf[row] = stratum;
  const placeOf = new Int32Array(partOf.length);
  for (const [place, row] of shuffled.entries()) placeOf[row] = place;
  const grouped = groupRows(shuffled, (row) => groups[row]).sort(
    (a, b) => b.length - a.length || placeOf[a[0]] - placeOf[b[0]],
  );
  if (grouped.length < shares.length) throw tooFew(counted(grouped.length, "group"), shares.length);
  const lacks = shares.map((share) => byStratum.map(() => share));
  const empty = new Set(shares.keys());
  for (const [assigned, members] of grouped.entries()) {
    const needs = lacks.map((lack) => members.reduce((need, row) => need + lack[stratumOf[row]], 0));
    const open = grouped.length - assigned <= empty.size ? [...empty] : [...shares.keys()];
    const part = open.reduce((best, other) => (needs[other] > needs[best] + 1e-12 ? other : best));
    empty.delete(part);
    for (const row of members) {
      partOf[row] = part;
      lacks[part][stratumOf[row]] -= 1 / byStratum[stratumOf[row]].length;
    }
  }
  return partOf;
}

export function checkGroups(groups: ArrayLike<Label>, count: number): ArrayLike<Label> {
  checkList("groups", groups, count);
  const bad = Array.from(groups).findIndex((group) => !isLabel(group));
  if (bad < 0) return groups;
  throw new SvmError(
    "INVALID_DATA",
    `groups, row ${bad}: expected a number or a string, got ${describe(groups[bad])}.`,
  );
}

function tooFew(found: string, parts: number): SvmError {
  return new SvmError("INVALID_DATA", `${found} cannot be split into ${parts} parts. Get more data.`, [
    remedy("Use fewer folds", "folds"),
  ]);
}
