// With the linear kernel the support vectors collapse into w = Σ βᵢxᵢ, and a decision costs one dot product.

import { ColumnTransform } from "@svm/kernels/internal";
import { ColumnIndex, type Matrix, SvmError } from "@svm/linalg";
import type { DualCoefficients, Primal } from "../state/machine.js";
import type { DecisionState } from "../state/state.js";

export interface LinearWeights {
  readonly columns: ColumnIndex;
  /** For each machine, w by position in `columns`. */
  readonly weights: readonly Float64Array[];
}

/**
 * Sums Σ βᵢ(xᵢ − m) + (Σβ)m about a point m in the data, with the Σβ that the problem prescribes. Far from the origin,
 * the rounding in the actual sum would swamp w.
 */
export function linearWeights(
  supportVectors: Matrix,
  machines: Iterable<DualCoefficients & Pick<Primal, "total">>,
): LinearWeights {
  const transform = new ColumnTransform({ type: "linear" }, supportVectors, true);
  const { indptr, indices, values } = transform.apply(supportVectors);
  const weights = Array.from(machines, ({ support, coef, total }) => {
    const w = transform.origin.map((centre) => total * centre);
    for (const [k, row] of support.entries()) {
      for (let at = indptr[row]; at < indptr[row + 1]; at++) w[indices[at]] += coef[k] * values[at];
    }
    return w;
  });
  return { columns: transform.index, weights };
}

export function weightsOf(state: DecisionState): LinearWeights {
  if (state.form === "linear") {
    const weights = Array.from(state.machines, (machine) => machine.weights as Float64Array);
    return { columns: new ColumnIndex(state.weightColumns), weights };
  }
  if (state.form === "kernel" && state.kernel.type === "linear")
    return linearWeights(state.supportVectors, state.machines);
  throw new SvmError(
    "NOT_AVAILABLE",
    `weights needs the linear kernel, and this model's is ${state.kernel.type}. Use dualCoef.`,
  );
}
