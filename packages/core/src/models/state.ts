import type { Matrix } from "@svm/linalg";
import type { Precision, ThreadPool } from "@svm/linalg/internal";
import type { InterceptMode, LossName } from "@svm/linear/internal";
import type { Sigmoid } from "../calibration/sigmoid.js";
import type { Primal } from "../formulations/dual.js";
import type { Step } from "../preprocessing/step.js";
import type { ModelKernel } from "./custom-kernel.js";
import type { Report } from "./report.js";

/** One decision function, f(x) = Σ coefᵢ K(xᵢ, x) + intercept. */
export interface Machine extends Primal {
  /** Places among the model's support vectors, rising. */
  readonly support: Int32Array;
  readonly coef: Float64Array;
  readonly intercept: number;
  /** ‖w‖², or `null` for an indefinite kernel, which has no w. */
  readonly normSquared: number | null;
  /** A linear estimator's w, by position in its form's columns. */
  readonly weights: Float64Array | null;
  readonly sigmoid: Sigmoid | null;
  readonly report: Report;
}

/** What sets a linear estimator's model apart: it holds w itself, and its classes stand one against the rest. */
export interface LinearForm {
  /** The columns that have a weight, rising. */
  readonly columns: Int32Array;
  readonly loss: LossName | "perceptron";
  readonly intercept: InterceptMode;
  /** Whether its machines have dual coefficients. */
  readonly hasDual: boolean;
}

/** LIBSVM's names for its five kinds of SVM. */
export type SvmType = "c_svc" | "nu_svc" | "one_class" | "epsilon_svr" | "nu_svr";

/** What a LIBSVM model file says beyond its kernel and machines. */
export interface LibsvmHeader {
  readonly svmType: SvmType;
  /** A classifier's classes in the file's order, which settles ties. Otherwise empty. */
  readonly labels: readonly number[];
  /**
   * `null` without probabilities. Else a regression's Laplace scale, a one-class model's ten density marks, or nothing
   * for a classifier, whose machines hold its sigmoids.
   */
  readonly probabilityParameters: readonly number[] | null;
}

/** What every model holds. It is never changed, and never handed out. */
export interface ModelState {
  /** The width of the rows that reach the kernel. */
  readonly columns: number;
  readonly trainingRows: number;
  /** Each training row's share of C, or `null` if all are 1. */
  readonly rowWeights: Float64Array | null;
  readonly zeroBased: boolean | null;
  /** Applied to input, in order, before the kernel sees it. */
  readonly steps: readonly Step[];
  readonly kernel: ModelKernel;
  readonly linear: LinearForm | null;
  readonly precision: Precision;
  readonly supportIndices: Int32Array;
  readonly supportVectors: Matrix;
  readonly machines: readonly Machine[];
  /**
   * Only in a model from a LIBSVM file, which says nothing of its training. `columns` is then a least width.
   * `C`, `epsilon`, `trainingRows` and (but for a precomputed kernel) `supportIndices` are stand-ins, never to be shown.
   */
  readonly libsvm?: LibsvmHeader;
  readonly report: Report;
}

/** How a model gets threads. It is given to the model, so that one that is only loaded and run needs no worker code. */
export type PoolSource = () => ThreadPool | undefined;

/** Whether a kernel between this many rows takes long enough (some 20 ms) to repay starting a worker. */
export function isWorthThreads(rows: number, otherRows: number, valuesPerRow: number): boolean {
  return rows * otherRows * (valuesPerRow + 12) > 2e8;
}
