// The robust encoding of a quantity: half its rank, and half its softly clipped z-score. The rank spreads out a skewed
// column's crowded end. The z-score keeps real gaps, and keeps rising past the training range.

import { gather, range, sum } from "@svm/linalg";
import type { QuantityColumn, Ranks } from "../table-columns.js";

/** No z-score counts for more than this. */
export const Z_LIMIT = 4;
const MOST_INTERVALS = 32;
/** So that the quantiles describe the column, and do not list its rows. */
const ROWS_PER_INTERVAL = 8;

/** Ranks are standardised, and tied values share their middle rank. */
export function learnRanks(values: Float64Array, weights: Float64Array): Ranks {
  const total = sum(weights);
  const distinct: number[] = [];
  const shares: number[] = [];
  const isEven = weights.every((weight) => weight === weights[0]);
  // Sorting the values themselves is several times as fast.
  const order = isEven ? undefined : range(values.length).sort((a, b) => values[a] - values[b]);
  const sorted = order ? gather(values, order) : values.toSorted();
  for (let k = 0; k < sorted.length; k++) {
    const share = weights[order?.[k] ?? 0] / total;
    if (sorted[k] === sorted[k - 1]) shares[shares.length - 1] += share;
    else {
      distinct.push(sorted[k]);
      shares.push(share);
    }
  }
  // Ties take this much from the variance of a uniform rank, which is 1/12.
  const deviation = Math.sqrt(Math.max(1 - sum(shares.map((share) => share ** 3)), 0) / 12) || 1;
  const intervals = Math.min(Math.ceil(Math.max(total, values.length) / ROWS_PER_INTERVAL), MOST_INTERVALS);
  const intervalOf = (share: number): number => Math.floor(share * intervals + 1e-9);
  const quantiles: number[] = [];
  const ranks: number[] = [];
  let below = 0;
  for (const [k, value] of distinct.entries()) {
    if (k === 0 || k === distinct.length - 1 || intervalOf(below + shares[k]) > intervalOf(below)) {
      quantiles.push(value);
      ranks.push((below + shares[k] / 2 - 0.5) / deviation);
    }
    below += shares[k];
  }
  return quantiles.length > 0 ? { quantiles, ranks } : { quantiles: [0], ranks: [0] };
}

/** Linear between the quantiles, and constant past them. */
function rankOf(value: number, { quantiles, ranks }: Ranks): number {
  let low = 0;
  let high = quantiles.length - 1;
  if (value <= quantiles[low]) return ranks[low];
  if (value >= quantiles[high]) return ranks[high];
  while (low + 1 < high) {
    const middle = (low + high) >> 1;
    if (quantiles[middle] <= value) low = middle;
    else high = middle;
  }
  return ranks[low] + ((value - quantiles[low]) / (quantiles[high] - quantiles[low])) * (ranks[high] - ranks[low]);
}

/** z / √(1 + (z / limit)²), in a form whose square does not overflow. */
function clipped(z: number): number {
  return Math.sign(z) / Math.sqrt(1 / (z * z) + 1 / (Z_LIMIT * Z_LIMIT));
}

/** A quantity's own feature, before its weight. */
export function scaledValue(value: number, column: QuantityColumn): number {
  const z = (value - column.centre) / column.spread;
  return column.ranks ? (rankOf(value, column.ranks) + clipped(z)) / 2 : z;
}

/** The inverse of `scaledValue` for a column with ranks, by bisection. It is NaN where no value gives the feature. */
export function valueOfRanked(feature: number, column: QuantityColumn): number {
  let low = column.centre - 1000 * column.spread;
  let high = column.centre + 1000 * column.spread;
  if (!(scaledValue(low, column) <= feature && feature <= scaledValue(high, column))) return NaN;
  for (let step = 0; step < 64; step++) {
    const middle = low / 2 + high / 2;
    if (scaledValue(middle, column) < feature) low = middle;
    else high = middle;
  }
  return high;
}
