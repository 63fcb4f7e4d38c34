// What a model holds. It is never changed, and never handed out. `type` tells how the decision functions are stored:
//
//     type                  made by                      support vectors   their rows in X   dual coefficients   w
//     kernel                SVC, SVR and the like        yes               yes               yes
//     precomputed           the same, on kernel values                     yes               yes
//     linear-dual           LinearSVC, LinearSVR                           yes               yes                 yes
//     linear-primal         SGD, the perceptron                                                                  yes
//     libsvm                a LIBSVM model file          yes                                 yes
//     libsvm-precomputed    the same, on kernel values                     yes               yes
//     onnx                  an ONNX file                 yes                                 yes
//     onnx-linear           the same, one against the rest                                                       yes

import type { Step } from "@svm/features";
import type { Matrix, Precision } from "@svm/linalg";
import type { InterceptMode, LossName } from "@svm/linear";
import type { Label } from "../multiclass/labels.js";
import type { ModelKernel } from "./custom-kernel.js";
import type { Intervals } from "./intervals.js";
import type { DualHyperplane, FittedKernelMachine, Hyperplane, KernelMachine, Machine } from "./machine.js";
import type { Report } from "./report.js";
import type { Threshold } from "./threshold.js";

export type ModelState = KernelState | PrecomputedState | LinearState | ImportedState;

/** The states that come from another format, and know nothing of their fit. */
export type ImportedState = LibsvmState | LibsvmPrecomputedState | OnnxState | OnnxLinearState;

export type LinearState = LinearDualState | LinearPrimalState;

/** The states that can be checked on their training rows, or give a warm start. */
export type DualState = KernelState | PrecomputedState | LinearDualState;

export type ClassifierState<L extends Label = Label> = ModelState & {
  readonly kind: "classifier";
  readonly classes: readonly L[];
  readonly threshold?: Threshold<L>;
};
export type RegressorState = ModelState & {
  readonly kind: "regressor";
  readonly intervals?: Intervals<RegressorState>;
};
export type OneClassState = ModelState & { readonly kind: "one-class" };
export type MultiLabelState<L extends Label = Label> = ModelState & {
  readonly kind: "multi-label";
  /** The label of each machine. */
  readonly classes: readonly L[];
};

/** A state together with what it predicts. */
export type AnyState = ClassifierState | RegressorState | OneClassState | MultiLabelState;

export type ModelKind = AnyState["kind"];

interface BaseState<Machine> {
  /** The width of the rows that reach the kernel. From a LIBSVM file, only a lower bound is known. */
  readonly columns: number;
  readonly zeroBased: boolean | null;
  /** Applied to input, in order, before the kernel sees it. */
  readonly steps: readonly Step[];
  readonly machines: readonly Machine[];
  readonly report: Report;
}

/** The training rows that the dual coefficients belong to. */
interface TrainingRows {
  readonly trainingRows: number;
  /** Each row's share of C, or `null` if all are 1. */
  readonly rowWeights: Float64Array | null;
  readonly supportIndices: Int32Array;
  /** After a compact save or a reduction. `supportIndices` then only count the vectors, unless the kernel is precomputed. */
  readonly lacksRows?: boolean;
}

interface SupportVectors {
  readonly kernel: Exclude<ModelKernel, { type: "precomputed" }>;
  readonly supportVectors: Matrix;
}

/** The input holds kernel values, and `supportIndices` are the columns of it that are used. */
interface SupportColumns {
  readonly kernel: { readonly type: "precomputed" };
  readonly supportIndices: Int32Array;
}

interface KernelState extends BaseState<FittedKernelMachine>, TrainingRows, SupportVectors {
  readonly type: "kernel";
  readonly precision: Precision;
}

interface PrecomputedState extends BaseState<FittedKernelMachine>, TrainingRows, SupportColumns {
  readonly type: "precomputed";
  readonly precision: Precision;
}

/** The problem that a linear estimator solved. With over two classes, it has a machine for each against the rest. */
export interface LinearForm {
  /** The columns that have a weight, in ascending order. */
  readonly columns: Int32Array;
  readonly loss: LossName | "perceptron";
  readonly intercept: InterceptMode;
  /** Absent for ½‖w‖². */
  readonly penalty?: "l1";
}

interface LinearDualState extends BaseState<DualHyperplane>, TrainingRows {
  readonly type: "linear-dual";
  readonly kernel: { readonly type: "linear" };
  readonly form: LinearForm;
}

interface LinearPrimalState extends BaseState<Hyperplane>, Pick<TrainingRows, "trainingRows"> {
  readonly type: "linear-primal";
  readonly kernel: { readonly type: "linear" };
  readonly form: LinearForm;
}

/** LIBSVM's names for its five kinds of SVM. */
export type SvmType = "c_svc" | "nu_svc" | "one_class" | "epsilon_svr" | "nu_svr";

/** What a LIBSVM model file says beyond its kernel and machines. */
export interface LibsvmHeader {
  readonly svmType: SvmType;
  /** A classifier's classes in the file's order, which breaks ties. Otherwise empty. */
  readonly labels: readonly number[];
  /**
   * `null` without probabilities. Else a regression's Laplace scale, a one-class model's ten density marks, or nothing
   * for a classifier, whose machines hold its sigmoids.
   */
  readonly probabilityParameters: readonly number[] | null;
}

/** A LIBSVM file has only support vectors. They are numbered by their place in it, or by their serial number if precomputed. */
type FileRows = Omit<TrainingRows, "rowWeights" | "lacksRows">;

interface LibsvmState extends BaseState<KernelMachine>, FileRows, SupportVectors {
  readonly type: "libsvm";
  readonly libsvm: LibsvmHeader;
}

interface LibsvmPrecomputedState extends BaseState<KernelMachine>, FileRows, SupportColumns {
  readonly type: "libsvm-precomputed";
  readonly libsvm: LibsvmHeader;
}

/** What an ONNX file says beyond its steps, kernel and machines. */
export interface OnnxHeader {
  /** The rules of ONNX's SVMClassifier: the votes decide even if there are probabilities, and LIBSVM's iteration gives those. */
  readonly byVotes: boolean;
}

interface OnnxState extends BaseState<KernelMachine>, FileRows, SupportVectors {
  readonly type: "onnx";
  readonly onnx: OnnxHeader;
}

interface OnnxLinearState extends BaseState<Machine & Pick<Hyperplane, "weights">>, Pick<FileRows, "trainingRows"> {
  readonly type: "onnx-linear";
  readonly kernel: { readonly type: "linear" };
  readonly form: Pick<LinearForm, "columns">;
  readonly onnx: OnnxHeader;
}

export function isLinear(state: ModelState): state is LinearState | OnnxLinearState {
  return "form" in state;
}

export function isImported(state: ModelState): state is ImportedState {
  return "libsvm" in state || "onnx" in state;
}

/** A model is given its back end and threads, so that one that is only loaded and run needs no worker code. */
export type { RuntimeSource } from "@svm/kernels/internal";
