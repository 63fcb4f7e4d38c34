// Random Fourier features (Rahimi and Recht, 2007). A stationary kernel is the mean of cos(ω·(x − y)) over frequencies ω
// from its spectrum, so z(x) = √(2/D)·cos(ω·x + phase) has z(x)·z(y) ≈ K(x, y), to about 1/√D.

import { type DenseMatrix, forEachRow, type Matrix, Random, zeros } from "@svm/linalg";
import type { BuiltInKernel } from "../definitions.js";

export type StationaryKernel = Extract<BuiltInKernel, { type: "rbf" | "laplacian" | "exponential" }>;

/** The most frequencies kept between rows. */
const KEPT_VALUES = 2 ** 24;

/**
 * A column's frequencies are drawn from the seed and the column's number when it is first met. So a saved map is three
 * numbers, and sparse rows may be of any width. Saved models depend on this recipe: it must not change.
 */
export function fourierMap(
  { type, gamma }: StationaryKernel,
  components: number,
  seed: number,
): (X: Matrix) => DenseMatrix {
  const random = new Random(seed);
  const stream = random.integer(2 ** 20) * 2 ** 32;
  const phases = new Float64Array(components).map(() => 2 * Math.PI * random.uniform());
  // The spectra are a normal, a Cauchy in each column, and a Cauchy in all at once: a normal over another's size.
  const scales = phases.map(() =>
    type === "rbf" ? Math.sqrt(2 * gamma) : type === "laplacian" ? gamma : gamma / (Math.abs(random.normal()) || 1),
  );
  const kept = new Map<number, Float64Array>();
  const frequenciesOf = (column: number): Float64Array => {
    let frequencies = kept.get(column);
    if (frequencies) return frequencies;
    const own = new Random(stream + 2 ** 31 + column);
    frequencies = scales.map(
      (scale) => scale * (type === "laplacian" ? Math.tan(Math.PI * (own.uniform() - 0.5)) : own.normal()),
    );
    if (kept.size * components < KEPT_VALUES) kept.set(column, frequencies);
    return frequencies;
  };

  const size = Math.sqrt(2 / components);
  return (X) => {
    const out = zeros(X.rows, components);
    const angles = new Float64Array(components);
    forEachRow(X, (row, columns, values) => {
      angles.set(phases);
      for (let k = 0; k < values.length; k++) {
        if (values[k] === 0) continue;
        const frequencies = frequenciesOf(columns[k]);
        for (let c = 0; c < components; c++) angles[c] += values[k] * frequencies[c];
      }
      for (let c = 0; c < components; c++) out.data[row * components + c] = size * Math.cos(angles[c]);
    });
    return out;
  };
}
