import type { Matrix } from "@svm/linalg";
import type { Rows } from "../models/input.js";
import type { Warning } from "../models/report.js";
import type { PoolSource } from "../models/state.js";
import type { TableColumn } from "./table/columns.js";

export interface TransformerFitOptions {
  readonly sampleWeight?: ArrayLike<number>;
}

/** A pipeline step before the estimator. */
export interface Transformer {
  readonly name: string;
  readonly options: object;
  fit(X: Rows, options?: TransformerFitOptions): Step;
}

/** A fitted transformer. */
export abstract class Step {
  /** Of a `TableEncoder`. */
  declare readonly table?: readonly TableColumn[];
  abstract readonly warnings: readonly Warning[];
  abstract readonly inputWidth: number;
  abstract readonly outputWidth: number;
  abstract transform(X: Rows, pool?: PoolSource): Matrix;
  abstract toJSON(): Record<string, unknown>;
}
