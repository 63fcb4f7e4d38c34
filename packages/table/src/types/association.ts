// Whether the pieces of a column's cells, such as their words, say something of the target.

import { Random, sum } from "@svm/linalg";

const SHUFFLES = 20;
/** In standard deviations of the shuffled scores, whose tail is long where pieces and classes are rare. */
const SIGNIFICANT = 5;
/** In a long table nearly anything is significant, so the pieces must also explain this share of the target's variance. */
const LEAST_SHARE = 0.05;

/**
 * A permutation test. Each row has some pieces, and some of the target's classes. The score adds up, for each piece that
 * recurs in n rows, Σ (observed − expected)² / n over the classes, which is the variance that the piece explains.
 */
export function areAssociated(
  pieces: readonly (readonly string[])[],
  classes: readonly (readonly unknown[])[],
): boolean {
  const { length } = pieces;
  const recurring = rowsByValue(pieces).filter((rows) => rows.length > 1);
  const members = rowsByValue(classes);
  const shares = members.map((rows) => rows.length / length);
  const squares = sum(shares.map((share) => share * share));
  const codes = classes.map((): number[] => []);
  for (const [code, rows] of members.entries()) for (const row of rows) codes[row].push(code);
  const counts = new Int32Array(shares.length);
  const score = (): number => {
    let total = 0;
    for (const rows of recurring) {
      const n = rows.length;
      // From no class observed, each one that is raises (O − E)² by 2(O − E) + 1.
      let deviation = n * n * squares;
      for (const row of rows) for (const code of codes[row]) deviation += 2 * (counts[code]++ - n * shares[code]) + 1;
      for (const row of rows) for (const code of codes[row]) counts[code] = 0;
      total += deviation / n;
    }
    return total;
  };
  const observed = score();
  const random = new Random(0);
  const shuffled = Array.from({ length: SHUFFLES }, () => {
    random.shuffle(codes);
    return score();
  });
  const mean = sum(shuffled) / SHUFFLES;
  const spread = Math.sqrt(sum(shuffled.map((value) => (value - mean) ** 2)) / (SHUFFLES - 1));
  const variance = length * (sum(shares) - squares);
  return variance > 0 && observed - mean > Math.max(SIGNIFICANT * spread, LEAST_SHARE * variance);
}

function rowsByValue(values: readonly (readonly unknown[])[]): number[][] {
  const rows = new Map<unknown, number[]>();
  for (const [row, own] of values.entries())
    for (const value of new Set(own)) if (!rows.get(value)?.push(row)) rows.set(value, [row]);
  return [...rows.values()];
}
