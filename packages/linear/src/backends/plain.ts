// The loops in TypeScript. They run anywhere, and the other back ends are tested against them.

import { dot, largestMagnitude, sum } from "@svm/linalg";
import { addRow, dotRow, type StoredRows, startOf } from "../rows.js";
import type { RowLoops } from "./backend.js";
import { stepColumns } from "./plain-l1.js";
import { keepUnsettled, shuffle } from "./plain-order.js";
import { sweep } from "./plain-sweep.js";
import { settle, smooth, takeExcess, totalGain, totalLoss, totalSlope } from "./plain-terms.js";

export function plainLinear(stored: StoredRows): RowLoops {
  return {
    backend: "plain",
    gramCost: 1 / 4,
    multiply(listed, v, shift, out): void {
      for (let k = 0; k < listed.length; k++) out[k] = dotRow(stored, listed[k], v) + shift;
    },
    addRows(listed, factors, v): void {
      for (let k = 0; k < listed.length; k++) if (factors[k] !== 0) addRow(stored, listed[k], factors[k], v);
    },
    measure(mean, meanDots, norms): ReturnType<RowLoops["measure"]> {
      measure(stored, mean, meanDots, norms);
      return { total: sum(norms), largest: largestMagnitude(norms) };
    },
    gram: (weights) => gram(stored, weights),
    totalLoss,
    totalGain,
    totalSlope,
    takeExcess,
    settle,
    keepUnsettled,
    shuffle,
    smooth,
    sweeper: (arrays) => ({ arrays, sweep: (order, scalars) => sweep(stored, arrays, order, scalars), release() {} }),
    stepColumns,
    release(): void {},
  };
}

function measure(stored: StoredRows, mean: Float64Array, meanDots: Float64Array, norms: Float64Array): void {
  const { values } = stored;
  const meanNorm = dot(mean, mean);
  for (let row = 0; row < stored.rows; row++) {
    let squares = 0;
    for (let at = startOf(stored, row), end = startOf(stored, row + 1); at < end; at++)
      squares += values[at] * values[at];
    meanDots[row] = meanNorm > 0 ? dotRow(stored, row, mean) : 0;
    norms[row] = Math.max(squares - 2 * meanDots[row] + meanNorm, 0);
  }
}

function gram(stored: StoredRows, weights: Float64Array): Float64Array {
  const { values, indices, width } = stored;
  const size = width + 1;
  const out = new Float64Array(size * size);
  for (let row = 0; row < stored.rows; row++) {
    if (weights[row] === 0) continue;
    const start = startOf(stored, row);
    for (let at = start, end = startOf(stored, row + 1); at < end; at++) {
      const column = indices ? indices[at] : at - start;
      const factor = weights[row] * values[at];
      const line = column * size;
      if (indices) for (let other = start; other <= at; other++) out[line + indices[other]] += factor * values[other];
      else for (let j = 0; j <= column; j++) out[line + j] += factor * values[start + j];
      out[width * size + column] += factor;
    }
    out[width * size + width] += weights[row];
  }
  return out;
}
