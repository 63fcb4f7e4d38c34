import type { KernelSource } from "@svm/kernels/internal";
import { gather, type Precision } from "@svm/linalg/internal";
import type { Sample } from "../formulations/dual.js";
import type { Formulation } from "../formulations/formulation.js";
import { mergePair, pairAt, pairCount } from "../multiclass/pairs.js";

/** A machine's coefficients that are not zero, by training row. */
export interface SparseCoefficients {
  readonly rows: Int32Array;
  readonly coef: Float64Array;
}

/** An earlier machine, and the C that bounded its coefficients. */
export interface WarmStart extends SparseCoefficients {
  readonly C: number;
}

/** What the machines learn from. */
export interface Labelled {
  /** The rows of each class, rising and without those of weight 0. With no classes to pair, there is one list. */
  readonly classRows: readonly Int32Array[];
  /** By row. Unused where there are classes to pair. */
  readonly targets: Float64Array;
  readonly weights: Float64Array;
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

/** `index` is the machine's, and `members` are its training rows, rising. */
export interface MachineSample extends Sample {
  readonly index: number;
  readonly members: Int32Array;
}

/** Milliseconds on a clock that all threads share. */
export function now(): number {
  return performance.timeOrigin + performance.now();
}

export function machineCount({ classRows }: Labelled): number {
  return Math.max(pairCount(classRows.length), 1);
}

export function sampleOf({ classRows, targets, weights }: Labelled, index: number): MachineSample {
  const [first, second] = classRows.length > 1 ? pairAt(index, classRows.length) : [];
  const rows =
    first === undefined || second === undefined
      ? { members: classRows[0], targets: gather(targets, classRows[0]) }
      : mergePair(classRows[first], classRows[second]);
  return { ...rows, index, weights: gather(weights, rows.members) };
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
