import type { DeviceKernel, KernelSource, Runtime } from "@svm/kernels/internal";
import type { Precision, SvmError } from "@svm/linalg";
import type { Machine } from "@svm/model";
import type { Labelled, SparseCoefficients } from "@svm/model/internal";
import { pairCount } from "@svm/model/internal";
import type { HoldsGradient, SmoBackend } from "@svm/qp/internal";
import type { Formulation } from "../formulations/formulation.js";
import type { FitPlan } from "./plan.js";

/** An earlier machine, and the C that bounded its coefficients. */
export interface WarmStart extends SparseCoefficients {
  readonly C: number;
}

/** What all the machines of a fit share, for every C. */
export interface TrainingJob extends Labelled {
  readonly plan: FitPlan;
  readonly source: KernelSource;
  readonly runtime: Runtime;
  readonly smo: SmoBackend;
  /** Where float32 values are computed, if not by the source. */
  readonly gpu: (DeviceKernel & HoldsGradient) | undefined;
  /** For each row, the first that is equal to it, where many are. */
  readonly originals: Int32Array | undefined;
  readonly isIndefinite: boolean;
  readonly warmStarts: readonly WarmStart[] | undefined;
  readonly seed: number;
  readonly tol: number;
  readonly solver: "auto" | "smo" | "active-set";
  readonly maxIterations: number | undefined;
  /** On the clock of `now`. */
  readonly deadline: number;
}

/** One fit of a path, which is filled in as its machines are trained. */
export interface PathPoint {
  readonly formulation: Formulation;
  /** Until the model is assembled, a machine's `support` holds training rows. */
  readonly machines: Machine[];
  /** The cheapest precision in which the model's own sums are within the tolerance. */
  predictsIn: Precision;
  /** Why the fit failed. Its other machines are then left out. */
  error: SvmError | undefined;
}

export function machineCount({ classRows }: Labelled): number {
  return Math.max(pairCount(classRows.length), 1);
}
