// The loops in plain TypeScript, for engines without WebAssembly SIMD. They also say what the fast ones compute.

import type { PairFunction, PairLoops, Pairs, SparseRows } from "./loops.js";

/** Walks two rows' rising columns together. */
function measureRows(
  measure: PairFunction["measure"],
  x: SparseRows,
  rowX: number,
  y: SparseRows,
  rowY: number,
): number {
  const endX = x.indptr[rowX + 1];
  const endY = y.indptr[rowY + 1];
  let atX = x.indptr[rowX];
  let atY = y.indptr[rowY];
  const halves = measure === "wholeDot" && [x, y].map(({ values }) => new Int16Array(values.buffer, values.byteOffset));
  let sum = measure === "product" ? 1 : 0;
  while (atX < endX || atY < endY) {
    const order = atX === endX ? 1 : atY === endY ? -1 : x.indices[atX] - y.indices[atY];
    const a = order <= 0 ? x.values[atX++] : 0;
    const b = order >= 0 ? y.values[atY++] : 0;
    if (measure === "product") sum *= order === 0 ? b : 1;
    else if (halves)
      for (let half = 1; order === 0 && half <= 2; half++) sum += halves[0][2 * atX - half] * halves[1][2 * atY - half];
    else sum += measure === "dot" ? a * b : measure === "manhattan" ? Math.abs(a - b) : (a - b) * (a - b);
  }
  return sum;
}

export function applyCurve({ curve, scale, offset, degree }: PairFunction, measured: number): number {
  switch (curve) {
    case "power":
      return (scale * measured + offset) ** degree;
    case "tanh":
      return Math.tanh(scale * measured + offset);
    case "none":
      return measured;
    case "gaussian":
    case "exp":
      return Math.exp(-scale * measured);
    case "expOfRoot":
      return Math.exp(-scale * Math.sqrt(measured));
  }
}

function pairValue({ pairFunction, streamed, packed }: Pairs, s: number, p: number): number {
  const measured = measureRows(pairFunction.measure, streamed, streamed.list[s], packed, packed.list[p]);
  const [a, b] = [streamed.norms[streamed.list[s]], packed.norms[packed.list[p]]];
  if (pairFunction.measure === "product") return a * b * measured;
  return applyCurve(pairFunction, pairFunction.curve === "gaussian" ? a + b - measured : measured);
}

export const plainLoops: PairLoops = {
  hasLanes: false,

  preparePairs() {},

  pairValues(pairs, by, places, out) {
    for (let p = 0; p < pairs.packed.list.length; p++) {
      for (let s = 0; s < pairs.streamed.list.length; s++)
        out[by === "rows" ? places[s] + p : places[p] + s] = pairValue(pairs, s, p);
    }
  },

  pairSums(pairs, { indptr, indices, values }, out) {
    const outputs = indptr.length - 1;
    const column = new Float64Array(pairs.streamed.list.length);
    for (let p = 0; p < pairs.packed.list.length; p++) {
      for (let s = 0; s < column.length; s++) column[s] = pairValue(pairs, s, p);
      for (let output = 0; output < outputs; output++) {
        let sum = 0;
        for (let at = indptr[output]; at < indptr[output + 1]; at++) sum += values[at] * column[indices[at]];
        out[p * outputs + output] = sum;
      }
    }
  },
};
