import { checkOptions, dot, FINITE, forEachRow, LIST, type MatrixLike, POSITIVE, toVector } from "@svm/linalg";
import { checkData, type Hyperplane } from "./input.js";

/** The point at which to evaluate, and the problem's constants. */
export interface HingeOptions {
  readonly weights: ArrayLike<number>;
  /** 0 unless given. */
  readonly intercept?: number;
  /** 1 unless given. */
  readonly C?: number;
  readonly sampleWeight?: ArrayLike<number>;
}

function evaluate(owner: string, X: MatrixLike, y: ArrayLike<number>, options: HingeOptions): [number, Hyperplane] {
  const given = checkOptions(owner, options, { weights: LIST, intercept: FINITE, C: POSITIVE, sampleWeight: LIST });
  const { matrix, targets, weights: shares } = checkData(X, y, given.sampleWeight, true);
  const w = toVector("weights", given.weights, matrix.cols);
  const slope = { weights: w.slice(), intercept: 0 };
  let objective = dot(w, w) / 2;
  forEachRow(matrix, (row, columns, values) => {
    const f = values.reduce((total, value, k) => total + value * w[columns[k]], given.intercept ?? 0);
    const slack = 1 - targets[row] * f;
    if (slack <= 0) return;
    const cost = (given.C ?? 1) * shares[row];
    objective += cost * slack;
    slope.intercept -= cost * targets[row];
    for (let k = 0; k < values.length; k++) slope.weights[columns[k]] -= cost * targets[row] * values[k];
  });
  return [objective, slope];
}

/** ½‖w‖² + C Σ max(0, 1 − yᵢ(w·xᵢ + b)) */
export function hingeObjective(X: MatrixLike, y: ArrayLike<number>, options: HingeOptions): number {
  return evaluate("hingeObjective", X, y, options)[0];
}

/** A subgradient of that: w − C Σ yᵢxᵢ and −C Σ yᵢ, over the rows short of their margin. A row exactly on it adds nothing. */
export function hingeSubgradient(X: MatrixLike, y: ArrayLike<number>, options: HingeOptions): Hyperplane {
  return evaluate("hingeSubgradient", X, y, options)[1];
}
