// Rows that are equal and have the same target are one row with their weights added. Categorical data has many, and a
// fit's time goes with the square of the rows.

import type { BuiltInSource } from "@svm/kernels/internal";
import { range } from "@svm/linalg";
import type { MachineSample } from "@svm/model/internal";
import { areEqualRows } from "../folds/rows.js";

const MIXER = 0x9e3779b1 | 0;
/** A row is hashed by its kernel values with this many others. */
const PROBES = 16;
/** A far larger coefficient would cost the others their digits in a float32 sum. */
const MOST_COPIES = 16;

/** For each row, the first row that is equal to it. `undefined` if there are too few repeats to matter. */
export function findOriginals({ X, packed }: BuiltInSource): Int32Array | undefined {
  const count = X.rows;
  // Equal rows give equal bits, and the back end reads the rows far faster than this thread could.
  const sums = new Float64Array(count);
  const probes = range(PROBES).map((k) => Math.floor((k * count) / PROBES));
  packed.product(
    range(count),
    probes,
    Float64Array.from(probes, (_, k) => Math.sqrt(k + 2)),
    sums,
  );
  const { norms } = packed;
  const [sumBits, normBits] = [sums, norms].map(
    ({ buffer, byteOffset }) => new Int32Array(buffer, byteOffset, 2 * count),
  );
  const isSame = (a: number, b: number): boolean =>
    sums[a] === sums[b] && norms[a] === norms[b] && areEqualRows(X, a, b);
  // Open addressing.
  const bits = Math.ceil(Math.log2(2 * count));
  const table = new Int32Array(2 ** bits).fill(-1);
  const originals = new Int32Array(count);
  let repeats = 0;
  for (let row = 0; row < count; row++) {
    let hash = Math.imul(normBits[2 * row], MIXER) ^ normBits[2 * row + 1];
    hash = Math.imul(hash ^ (hash >>> 15) ^ sumBits[2 * row], MIXER) ^ sumBits[2 * row + 1];
    let slot = Math.imul(hash ^ (hash >>> 15), MIXER) >>> (32 - bits);
    // After a few collisions a row passes for new, which costs only time.
    let tries = 0;
    for (; tries < 16 && table[slot] >= 0 && !isSame(table[slot], row); tries++) slot = (slot + 1) % table.length;
    if (table[slot] >= 0 && tries < 16) repeats++;
    else table[slot] = row;
    originals[row] = table[slot];
  }
  return repeats > count / 16 ? originals : undefined;
}

export interface Merged {
  readonly sample: MachineSample;
  /** For each row of the whole sample, its place in this one. */
  readonly places: Int32Array;
}

export function mergeDuplicates({ index, members, targets, weights }: MachineSample, originals: Int32Array): Merged {
  const places = new Int32Array(members.length);
  const kept = {
    members: new Int32Array(members.length),
    targets: new Float64Array(members.length),
    weights: new Float64Array(members.length),
  };
  // The last place for each original and sign of target. Other targets of a regression start a new place.
  const lastPlace = new Int32Array(2 * originals.length).fill(-1);
  const copies = new Uint8Array(members.length);
  let count = 0;
  for (let k = 0; k < members.length; k++) {
    const key = 2 * originals[members[k]] + (targets[k] > 0 ? 1 : 0);
    if (lastPlace[key] < 0 || kept.targets[lastPlace[key]] !== targets[k] || copies[lastPlace[key]] === MOST_COPIES) {
      kept.members[count] = members[k];
      kept.targets[count] = targets[k];
      lastPlace[key] = count++;
    }
    places[k] = lastPlace[key];
    copies[places[k]]++;
    kept.weights[places[k]] += weights[k];
  }
  const sample = {
    index,
    members: kept.members.subarray(0, count),
    targets: kept.targets.subarray(0, count),
    weights: kept.weights.subarray(0, count),
  };
  return { sample, places };
}

/** Adds up the coefficients, or the weights, of equal rows. */
export function mergeValues({ sample, places }: Merged, values: Float64Array): Float64Array {
  const merged = new Float64Array(sample.members.length);
  for (let k = 0; k < places.length; k++) merged[places[k]] += values[k];
  return merged;
}

/** Each copy in turn takes up to its own bound, so that a free row gives few support vectors and one free copy. */
export function shareCoefficients(
  { sample, places }: Merged,
  weights: Float64Array,
  merged: Float64Array,
  C: number,
): Float64Array {
  const taken = new Float64Array(merged.length);
  const coef = new Float64Array(places.length);
  for (let k = 0; k < places.length; k++) {
    const place = places[k];
    const size = Math.abs(merged[place]);
    if (size === 0 || weights[k] === 0) continue;
    const share = size >= C * sample.weights[place] ? C * weights[k] : Math.min(size - taken[place], C * weights[k]);
    coef[k] = Math.sign(merged[place]) * share;
    taken[place] = taken[place] + share < size * (1 - 16 * Number.EPSILON) ? taken[place] + share : size;
  }
  return coef;
}
