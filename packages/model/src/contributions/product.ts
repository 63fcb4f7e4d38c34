// The RBF and Laplacian kernels are products with a factor for each player: aⱼ with the row's own features, and bⱼ with
// the typical ones. By Owen's multilinear extension, such a product gives player j the Shapley value
//
//     (aⱼ − bⱼ) ∫₀¹ ∏ₖ≠ⱼ (t aₖ + (1 − t) bₖ) dt
//
// The integrand is a polynomial, so Gauss–Legendre quadrature with a node for every two players is exact.

import { ColumnIndex, forEachRow, type Matrix } from "@svm/linalg";
import type { DualCoefficients } from "../state/machine.js";
import type { Game } from "./shapley.js";

/** Exact up to 64 players. With more, each factor is near 1, and the integrand near an exponential that these suffice for. */
const MOST_NODES = 32;

export function productShapleyValues(
  { features, own, typical, playerOf, players }: Game,
  { type, gamma }: { readonly type: string; readonly gamma: number },
  vectors: Matrix,
  { support, coef }: DualCoefficients,
): Float64Array {
  const distance = (gap: number): number => gamma * (type === "rbf" ? gap * gap : Math.abs(gap));
  const { nodes, weights } = gaussLegendre(Math.min(Math.ceil(players / 2), MOST_NODES));
  const index = new ColumnIndex(features);
  const vector = new Float64Array(features.length);
  const a = new Float64Array(players);
  const b = new Float64Array(players);
  const result = new Float64Array(players);
  let next = 0;
  const addVector = (_row: number, columns: Int32Array, values: Float64Array): void => {
    // The distance that no player changes.
    let common = 0;
    vector.fill(0);
    for (let at = 0; at < values.length; at++) {
      const k = index.positionOf(columns[at]);
      if (k < 0) common += distance(values[at]);
      else vector[k] = values[at];
    }
    a.fill(0);
    b.fill(0);
    for (let k = 0; k < vector.length; k++) {
      if (playerOf[k] < 0) common += distance(own[k] - vector[k]);
      else {
        a[playerOf[k]] += distance(own[k] - vector[k]);
        b[playerOf[k]] += distance(typical[k] - vector[k]);
      }
    }
    // The larger factor becomes 1, so that none is ever 0 between the two.
    for (let j = 0; j < players; j++) {
      const isNearer = a[j] < b[j];
      const ratio = Math.exp(-Math.abs(a[j] - b[j]));
      common += Math.min(a[j], b[j]);
      a[j] = isNearer ? 1 : ratio;
      b[j] = isNearer ? ratio : 1;
    }
    const scale = coef[next++] * Math.exp(-common);
    for (let node = 0; node < nodes.length; node++) {
      const t = nodes[node];
      let product = scale * weights[node];
      for (let j = 0; j < players; j++) product *= b[j] + t * (a[j] - b[j]);
      for (let j = 0; j < players; j++) result[j] += (product * (a[j] - b[j])) / (b[j] + t * (a[j] - b[j]));
    }
  };
  forEachRow(vectors, addVector, support);
  return result;
}

/** For [0, 1]. The nodes are the roots of Legendre's polynomial, by Newton's method. */
function gaussLegendre(count: number): { nodes: number[]; weights: number[] } {
  const nodes: number[] = [];
  const weights: number[] = [];
  for (let k = 0; k < count; k++) {
    let x = Math.cos((Math.PI * (k + 0.75)) / (count + 0.5));
    let slope = 1;
    for (let step = 0; step < 6; step++) {
      let value = 1;
      let previous = 0;
      for (let degree = 1; degree <= count; degree++) {
        const higher = ((2 * degree - 1) * x * value - (degree - 1) * previous) / degree;
        previous = value;
        value = higher;
      }
      slope = (count * (x * value - previous)) / (x * x - 1);
      x -= value / slope;
    }
    nodes.push((1 + x) / 2);
    weights.push(1 / ((1 - x * x) * slope * slope));
  }
  return { nodes, weights };
}
