import type { BuiltInKernel } from "@svm/kernels";
import type { FramedRows } from "@svm/kernels/internal";
import { gather, type Precision } from "@svm/linalg/internal";
import type { Sample } from "../formulations/dual.js";
import { mergePair, pairAt, pairCount } from "../multiclass/pairs.js";

/** A machine's coefficients that are not zero, by training row. */
export interface SparseCoefficients {
  readonly rows: Int32Array;
  readonly coef: Float64Array;
}

/** Everything that training needs, as plain data that a worker can be sent. */
export interface TrainingJob {
  readonly kernel: BuiltInKernel;
  readonly rows: FramedRows;
  readonly classRows: readonly Int32Array[];
  readonly weights: Float64Array;
  readonly C: number;
  readonly warmStarts: readonly SparseCoefficients[] | undefined;
  readonly tol: number;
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

export function machineCount(job: Pick<TrainingJob, "classRows">): number {
  return pairCount(job.classRows.length);
}

/** `members` are its training rows, rising. */
export function sampleOf(
  { classRows, weights }: TrainingJob,
  index: number,
): Sample & { readonly members: Int32Array } {
  const [negative, positive] = pairAt(index, classRows.length);
  const { members, targets } = mergePair(classRows[negative], classRows[positive]);
  return { members, targets, weights: gather(weights, members) };
}

/** Spreads coefficients over `members`, dropping those of other rows. */
export function spread({ rows, coef }: SparseCoefficients, members: Int32Array): Float64Array {
  const result = new Float64Array(members.length);
  for (let k = 0, at = 0; k < members.length; k++) {
    while (at < rows.length && rows[at] < members[k]) at++;
    if (at < rows.length && rows[at] === members[k]) result[k] = coef[at];
  }
  return result;
}
