// Solves Newton's equations H · direction = −gradient, in w and then the intercept b for the centred rows, where
//
//     H = I + Σ sᵢzᵢzᵢᵀ     with zᵢ = (xᵢ − mean, 1), and sᵢ the curvature of row i's loss.
//
// Few columns make H cheap to write out and factorise, and that does not mind how they are scaled or correlated.
// Conjugate gradients need only products with H.

import { dot, gather, nonZeros, sum } from "@svm/linalg";
import { Cholesky } from "@svm/linalg/internal";
import { conjugateGradients } from "./conjugate-gradients.js";
import type { Design } from "./design.js";
import type { LinearProblem } from "./problem.js";

/** H takes 8 × this² bytes. */
const MAX_FACTORED_WIDTH = 2000;
/** A pivot below this share of its diagonal entry is rounding. */
const LEAST_PIVOT_SHARE = 1e-14;

/** About how many products with H take as long as writing it out and factorising it, with this many curved rows. */
export function factoringCost({ width, rowLength, loops }: Design, curved: number): number {
  if (width > MAX_FACTORED_WIDTH) return Infinity;
  const product = curved * (rowLength + 8) + 10 * width;
  return (curved * rowLength ** 2 * loops.gramCost + width ** 3 / 4) / product;
}

export class NewtonDirections {
  /** The rows that have been read. */
  visits = 0;
  readonly #problem: LinearProblem;
  /** The products that conjugate gradients last took, or a guess. */
  #products = 20;

  constructor(problem: LinearProblem) {
    this.#problem = problem;
  }

  solve(curvature: Float64Array, gradient: Float64Array, deadline: number): Float64Array {
    const curved = countNonZeros(curvature);
    const downhill = gradient.map((entry) => -entry);
    this.visits += curved;
    // With no curved row nothing else gives b a curvature. The line search corrects the length of its step.
    const ridge = this.#problem.intercept === "free" && curved > 0 ? 0 : 1;
    const isCheap = factoringCost(this.#problem.design, curved) <= this.#products;
    const exact = isCheap ? this.#factorise(curvature, ridge, downhill) : undefined;
    return exact ?? this.#iterate(curvature, ridge, downhill, deadline);
  }

  /** Gives up where rounding has swamped a pivot, as it can with huge columns that depend on one another. */
  #factorise(curvature: Float64Array, ridge: number, downhill: Float64Array): Float64Array | undefined {
    const { design, intercept: mode } = this.#problem;
    const { width, mean } = design;
    const size = width + 1;
    const gram = design.loops.gram(curvature);
    const total = gram[size * size - 1];
    // Σ sᵢ(xᵢ − mean), which is the last row of H.
    const pushes = mean.map((centre, j) => gram[width * size + j] - total * centre);
    const factor = new Cholesky();
    for (let i = 0; i < width; i++) {
      const row = gram.subarray(i * size, i * size + i + 1);
      const squares = row[i];
      const uncentred = gram[width * size + i];
      for (let j = 0; j <= i; j++) row[j] -= mean[i] * pushes[j] + uncentred * mean[j];
      factor.append(row.subarray(0, i), 1 + row[i]);
      if (!(factor.lastPivot > LEAST_PIVOT_SHARE * (1 + squares))) return undefined;
    }
    if (mode === "none") pushes.fill(0);
    factor.append(pushes, ridge + total);
    return factor.lastPivot > LEAST_PIVOT_SHARE * total ? factor.solve(downhill) : undefined;
  }

  #iterate(curvature: Float64Array, ridge: number, downhill: Float64Array, deadline: number): Float64Array {
    const { design, intercept: mode } = this.#problem;
    const { loops, width, mean } = design;
    const curved = nonZeros(curvature);
    const weights = gather(curvature, curved);
    const diagonal = new Float64Array(width + 1);
    diagonal.set(design.centredSquares(curved, weights).map((squares) => 1 + squares));
    diagonal[width] = ridge + sum(weights);
    const products = new Float64Array(curved.length);
    this.#products = 0;
    const timesHessian = (v: Float64Array, out: Float64Array): void => {
      const along = v.subarray(0, width);
      loops.multiply(curved, along, v[width] - dot(along, mean), products);
      for (let k = 0; k < products.length; k++) products[k] *= weights[k];
      const pushed = sum(products);
      for (let j = 0; j < width; j++) out[j] = v[j] - pushed * mean[j];
      loops.addRows(curved, products, out.subarray(0, width));
      out[width] = mode === "none" ? 0 : ridge * v[width] + pushed;
      this.#products++;
      this.visits += curved.length;
    };
    return conjugateGradients(timesHessian, diagonal, downhill, deadline);
  }
}

function countNonZeros(values: Float64Array): number {
  let count = 0;
  for (let k = 0; k < values.length; k++) count += +(values[k] !== 0);
  return count;
}
