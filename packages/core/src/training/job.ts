import type { KernelSource } from "@svm/kernels/internal";
import type { Precision } from "@svm/linalg";
import type { Formulation } from "../formulations/formulation.js";
import type { Labelled, SparseCoefficients } from "../models/sample.js";
import { pairCount } from "../multiclass/pairs.js";

/** An earlier machine, and the C that bounded its coefficients. */
export interface WarmStart extends SparseCoefficients {
  readonly C: number;
}

/** Everything that training needs. Unless the source is a function, it is plain data that a worker can be sent. */
export interface TrainingJob extends Labelled {
  readonly formulation: Formulation;
  readonly source: KernelSource;
  /** For each row, the first that is equal to it, where many are. */
  readonly originals: Int32Array | undefined;
  readonly isIndefinite: boolean;
  readonly warmStarts: readonly WarmStart[] | undefined;
  readonly probability: boolean;
  readonly seed: number;
  readonly tol: number;
  readonly solver: "auto" | "smo" | "active-set";
  readonly precision: Precision | "auto";
  readonly maxIterations: number | undefined;
  /** On the clock of `now`. */
  readonly deadline: number;
  readonly memoryMb: number;
  /** How many machines are trained at one time. */
  readonly sharers: number;
}

/** Milliseconds on a clock that all threads share. */
export function now(): number {
  return performance.timeOrigin + performance.now();
}

export function machineCount({ classRows }: Labelled): number {
  return Math.max(pairCount(classRows.length), 1);
}
