// Pairwise coupling (Wu, Lin and Weng, 2004, their second method). With rᵢⱼ the chance of class i against class j, it
// finds the probabilities p that minimise Σ (rⱼᵢpᵢ − rᵢⱼpⱼ)². That is pᵀQp with Σp = 1, so p is Q⁻¹1 scaled to add up to 1.

import { dot, sum } from "@svm/linalg";

/** A certain pair would leave the other classes undetermined. */
const LEAST = 1e-7;

function uncertain(chance: number): number {
  return Math.min(Math.max(chance, LEAST), 1 - LEAST);
}

/** Q, with `shift` added to every entry. */
function couplingMatrix(later: ArrayLike<number>, classes: number, shift: number): Float64Array[] {
  const Q = Array.from({ length: classes }, () => new Float64Array(classes).fill(shift));
  for (let i = 0, pair = 0; i < classes; i++) {
    for (let j = i + 1; j < classes; j++) {
      const r = uncertain(later[pair++]);
      Q[i][i] += r * r;
      Q[j][j] += (1 - r) * (1 - r);
      Q[j][i] = Q[i][j] -= r * (1 - r);
    }
  }
  return Q;
}

/** `later[pair]` is the chance of the pair's later class. */
export function couple(later: ArrayLike<number>, classes: number): number[] {
  if (classes === 2) return [1 - later[0], later[0]];
  // Adding 11ᵀ changes nothing where Σp = 1, and makes Q positive definite even when the pairs agree exactly.
  const Q = couplingMatrix(later, classes, 1);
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

/**
 * The paper's iteration, one class at a time in `order`, stopped where LIBSVM stops it. That is a few thousandths short
 * of the minimum, so nothing else gives the probabilities that `svm-predict` gives. scikit-learn and ONNX run it
 * even for two classes.
 */
export function coupleInOrder(later: ArrayLike<number>, order: readonly number[], evenForTwo: boolean): number[] {
  const classes = order.length;
  if (classes === 2 && !evenForTwo) return couple([uncertain(later[0])], 2);
  const Q = couplingMatrix(later, classes, 0);
  const p = order.map(() => 1 / classes);
  for (let sweep = 0; sweep < Math.max(100, classes); sweep++) {
    // At the minimum, every entry of Qp is pᵀQp.
    const Qp = Q.map((row) => dot(row, p));
    if (Qp.every((entry) => Math.abs(entry - dot(p, Qp)) < 0.005 / classes)) break;
    for (const i of order) {
      const step = (dot(p, Qp) - Qp[i]) / Q[i][i];
      p[i] += step;
      for (const j of order) {
        p[j] /= 1 + step;
        Qp[j] = (Qp[j] + step * Q[i][j]) / (1 + step);
      }
    }
  }
  return p;
}
