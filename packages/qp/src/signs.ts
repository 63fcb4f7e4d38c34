// A sum with signs, Σ sᵢxᵢ, is a plain sum of the variables βᵢ = sᵢxᵢ. So the solvers work on β, and know of no signs:
//
//     Pᵢⱼ becomes sᵢsⱼPᵢⱼ,     qᵢ becomes sᵢqᵢ,     and where sᵢ = −1 the bounds become −upperᵢ ≤ βᵢ ≤ −lowerᵢ.

import { type Remedy, SvmError, toVector } from "@svm/linalg";
import type { SolverMatrix } from "./matrix.js";

export const USE_SIGNS: Remedy = {
  advice: "For Σ αᵢyᵢ = 0, give the labels ±1 as signs, and no groups",
  option: "signs",
};

export function checkSigns(given: ArrayLike<number>, size: number): Float64Array {
  const signs = toVector("signs", given, size);
  const bad = signs.findIndex((sign) => Math.abs(sign) !== 1);
  if (bad < 0) return signs;
  throw new SvmError(
    "INVALID_DATA",
    `signs, index ${bad}: expected 1 or -1, got ${signs[bad]}. Write the two classes as 1 and -1.`,
  );
}

/** Takes a point or a gradient from x to β, or back. It never gives −0. */
export function withSigns(values: Float64Array, signs: Float64Array | undefined): Float64Array {
  return signs ? values.map((value, i) => (signs[i] > 0 ? value : 0 - value)) : values;
}

export function signedBounds(
  lower: Float64Array,
  upper: Float64Array,
  signs: Float64Array,
): { lower: Float64Array; upper: Float64Array } {
  return {
    lower: signs.map((sign, i) => (sign > 0 ? lower[i] : 0 - upper[i])),
    upper: signs.map((sign, i) => (sign > 0 ? upper[i] : 0 - lower[i])),
  };
}

/** P must answer at once. */
export function signedMatrix(P: SolverMatrix, signs: Float64Array): SolverMatrix {
  return {
    size: P.size,
    precision: P.precision,
    block(rows, columns, out, starts): void {
      P.block(rows, columns, out, starts);
      for (let i = 0; i < rows.length; i++) {
        for (let j = 0; j < columns.length; j++) out[starts[i] + j] *= signs[rows[i]] * signs[columns[j]];
      }
    },
    product(rows, columns, weights, out): void {
      const signedWeights = Float64Array.from(columns, (column, j) => signs[column] * weights[j]);
      P.product(rows, columns, signedWeights, out);
      for (let i = 0; i < rows.length; i++) out[i] *= signs[rows[i]];
    },
  };
}
