import {
  allocate,
  FUNCTION,
  LIST,
  type Matrix,
  type MatrixLike,
  POSITIVE_OR_INFINITE,
  type Rules,
  SvmError,
  toMatrix,
  toSampleWeights,
  toVector,
  WHOLE,
} from "@svm/linalg";
import type { Design } from "./design.js";

/** f(x) = weights·x + intercept */
export interface Hyperplane {
  readonly weights: Float64Array;
  readonly intercept: number;
}

export interface RunOptions<Progress> {
  /** A weight ≥ 0 for each row. */
  readonly sampleWeight?: ArrayLike<number>;
  /** For the order of the rows. 0 unless given. */
  readonly seed?: number;
  /** In seconds. */
  readonly timeLimit?: number;
  readonly onProgress?: (progress: Progress) => void;
}

export const RUN_RULES: Rules<RunOptions<never>> = {
  sampleWeight: LIST,
  seed: WHOLE,
  timeLimit: POSITIVE_OR_INFINITE,
  onProgress: FUNCTION,
};

export interface CheckedData {
  readonly matrix: Matrix;
  readonly targets: Float64Array;
  readonly weights: Float64Array;
}

/** `isSigned`: whether `y` must be ±1. */
export function checkData(
  X: MatrixLike,
  y: ArrayLike<number>,
  sampleWeight: ArrayLike<number> | undefined,
  isSigned: boolean,
): CheckedData {
  const matrix = toMatrix(X);
  if (matrix.rows === 0 || matrix.cols === 0)
    throw new SvmError("INVALID_DATA", `X is ${matrix.rows}×${matrix.cols}, so there is nothing to fit.`);
  const targets = toVector("y", y, matrix.rows);
  const bad = isSigned ? targets.findIndex((target) => Math.abs(target) !== 1) : -1;
  if (bad >= 0)
    throw new SvmError(
      "INVALID_DATA",
      `y, index ${bad}: expected 1 or -1, got ${targets[bad]}. @svm/core takes any labels.`,
    );
  return { matrix, targets, weights: toSampleWeights(sampleWeight, matrix.rows) };
}

export function limitsOf<Progress>({ seed = 0, timeLimit = Infinity, onProgress }: RunOptions<Progress>): {
  seed: number;
  deadline: number;
  onProgress: RunOptions<Progress>["onProgress"];
} {
  return { seed, deadline: performance.now() + 1000 * timeLimit, onProgress };
}

/** From a weight for each position in the design to one for each column. */
export function byColumn<Result extends Hyperplane>(result: Result, { columns }: Design, cols: number): Result {
  const weights = allocate(cols, `A weight for each of ${cols} columns`);
  for (const [position, column] of columns.entries()) weights[column] = result.weights[position];
  return { ...result, weights };
}
