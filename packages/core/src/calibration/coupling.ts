// Pairwise coupling (Wu, Lin and Weng, 2004, their second method). With rᵢⱼ the chance of class i against class j, it
// finds the probabilities p that minimise Σ (rⱼᵢpᵢ − rᵢⱼpⱼ)². That is pᵀQp with Σp = 1, so p is Q⁻¹1 scaled to add up to 1.

import { sum } from "@svm/linalg/internal";

/** A certain pair would leave the other classes undetermined. */
const LEAST = 1e-7;

/** `later[pair]` is the chance of the pair's later class. */
export function couple(later: ArrayLike<number>, classes: number): number[] {
  if (classes === 2) return [1 - later[0], later[0]];
  // Adding 11ᵀ changes nothing where Σp = 1, and makes Q positive definite even when the pairs agree exactly.
  const Q = Array.from({ length: classes }, () => new Float64Array(classes).fill(1));
  for (let i = 0, pair = 0; i < classes; i++) {
    for (let j = i + 1; j < classes; j++) {
      const r = Math.min(Math.max(later[pair++], LEAST), 1 - LEAST);
      Q[i][i] += r * r;
      Q[j][j] += (1 - r) * (1 - r);
      Q[i][j] -= r * (1 - r);
    }
  }
  // Elimination on the upper triangle.
  const p = new Array<number>(classes).fill(1);
  for (let i = 0; i < classes; i++) {
    for (let j = i + 1; j < classes; j++) {
      const factor = Q[i][j] / Q[i][i];
      for (let k = j; k < classes; k++) Q[j][k] -= factor * Q[i][k];
      p[j] -= factor * p[i];
    }
  }
  for (let i = classes - 1; i >= 0; i--) {
    for (let k = i + 1; k < classes; k++) p[i] -= Q[i][k] * p[k];
    p[i] = Math.max(p[i] / Q[i][i], 0);
  }
  const total = sum(p);
  return p.map((value) => value / total);
}
