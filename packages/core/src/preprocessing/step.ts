import type { Matrix, MatrixLike } from "@svm/linalg";
import type { Warning } from "../models/report.js";
import type { PoolSource } from "../models/state.js";

export interface TransformerFitOptions {
  readonly sampleWeight?: ArrayLike<number>;
}

/** A pipeline step before the estimator. */
export interface Transformer {
  fit(X: MatrixLike, options?: TransformerFitOptions): Step;
}

/** A fitted transformer. */
export abstract class Step {
  abstract readonly warnings: readonly Warning[];
  abstract readonly inputWidth: number;
  abstract readonly outputWidth: number;
  abstract transform(X: MatrixLike, pool?: PoolSource): Matrix;
  abstract toJSON(): Record<string, unknown>;
}
