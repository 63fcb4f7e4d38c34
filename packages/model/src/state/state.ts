// What a model holds. `form` tells how its decision functions are stored, `kind` what they predict, and `origin` where
// they came from.
//
//     form           a decision is                    made by
//     kernel         Σ coefᵢ K(vectorᵢ, x) + b        SVC, SVR and the like
//     precomputed    Σ coefᵢ x[supportIndexᵢ] + b     the same, on kernel values
//     linear         w·x + b                          LinearSVC, LinearSVR, SGD, the perceptron

import type { Step } from "@svm/features";
import type { Matrix, Precision } from "@svm/linalg";
import { range, remedy, SvmError } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import type { Sigmoid } from "../probability/sigmoid.js";
import type { ModelKernel } from "./custom-kernel.js";
import type { Intervals } from "./intervals.js";
import { Machines } from "./machine.js";
import type { Profile } from "./profile.js";
import type { Report } from "./report.js";
import type { Settings } from "./settings.js";
import type { Sureness } from "./sure.js";
import type { Threshold } from "./threshold.js";

/** All that a model holds. It must not be changed. */
export type ModelState = ClassifierState | RegressorState | OneClassState | MultiLabelState;

export type ModelKind = ModelState["kind"];

/** The decision functions, whatever they predict. */
export type DecisionState = KernelState | PrecomputedState | LinearState;

export type ClassifierState<L extends Label = Label> = DecisionState & {
  readonly kind: "classifier";
  readonly classes: readonly L[];
  readonly threshold?: Threshold<L>;
  /** The one of two classes that is looked for, if the fit was told. A threshold has its own. */
  readonly positive?: L;
  /** Whether the decisions choose the class though there are probabilities, which would undo the classes' weights. */
  readonly byDecision?: boolean;
  readonly sure?: Sureness;
};

export type RegressorState = DecisionState & {
  readonly kind: "regressor";
  readonly intervals?: Intervals<RegressorState>;
  /** No prediction or bound is below this. */
  readonly floor?: number;
};

export type OneClassState = DecisionState & {
  readonly kind: "one-class";
  /** The label that marked the outliers, if the model was scored on other labels than 1 and −1. */
  readonly positive?: Label;
};

export type MultiLabelState<L extends Label = Label> = DecisionState & {
  readonly kind: "multi-label";
  /** The label of each machine. */
  readonly classes: readonly L[];
  readonly byDecision?: boolean;
};

interface SharedState {
  readonly origin: Origin;
  /** Applied to input, in order, before the kernel sees it. */
  readonly steps: readonly Step[];
  /** The width of the rows that reach the kernel. From a LIBSVM file, only a lower bound is known. */
  readonly columns: number;
  readonly zeroBased: boolean | null;
  /** Of kernel values, in prediction. */
  readonly precision: Precision;
  readonly machines: Machines;
  readonly report: Report;
  readonly trainingRows: number;
  /** Each training row's share of C, or `null` if all are 1. */
  readonly rowWeights: Float64Array | null;
  /** The training rows that are support vectors. Without `hasRows` they only count the vectors, unless the kernel is precomputed. */
  readonly supportIndices: Int32Array;
  /** Whether the coefficients are tied to the training rows. Not after SGD, a compact save, a reduction or an import. */
  readonly hasRows: boolean;
  /** Of the rows before the steps, if those are numbers. A stream, an import and formats 1 to 4 have none. */
  readonly profile?: Profile;
  /** The same models lack these. */
  readonly settings?: Settings;
}

/** Decisions that are sums over support vectors. With over two classes, there is a machine for each pair. */
export interface KernelState extends SharedState {
  readonly form: "kernel";
  readonly kernel: Exclude<ModelKernel, { type: "precomputed" }>;
  readonly supportVectors: Matrix;
}

/** The same where the input holds kernel values, and `supportIndices` are the columns of it that are used. */
export interface PrecomputedState extends SharedState {
  readonly form: "precomputed";
  readonly kernel: { readonly type: "precomputed" };
}

/** Decisions by weights. With over two classes, there is a machine for each against the rest. */
export interface LinearState extends SharedState {
  readonly form: "linear";
  readonly kernel: { readonly type: "linear" };
  /** The columns that have a weight, in ascending order. */
  readonly weightColumns: Int32Array;
  /** What was minimised. A file of another format does not say. */
  readonly objective: LinearObjective | null;
}

export const LOSSES = [
  "hinge",
  "squaredHinge",
  "log",
  "epsilonInsensitive",
  "squaredEpsilonInsensitive",
  "perceptron",
] as const;

export interface LinearObjective {
  readonly loss: (typeof LOSSES)[number];
  readonly intercept: "free" | "penalized" | "none";
  /** Absent for ½‖w‖². */
  readonly penalty?: "l1";
}

/** Where a model came from. Another format has its own rules for ties and probabilities, and says nothing of the fit. */
export type Origin =
  | { readonly type: "fit" }
  | { readonly type: "libsvm"; readonly header: LibsvmHeader }
  | {
      readonly type: "onnx";
      /** The rules of ONNX's SVMClassifier: the votes decide even if there are probabilities, and LIBSVM's iteration gives those. */
      readonly byVotes: boolean;
      /** scikit-learn's calibration of pairs of classes: a sigmoid for each class, which takes its `votesWithConfidence`. */
      readonly classSigmoids?: readonly Sigmoid[];
    };

export const FITTED: Origin = { type: "fit" };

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

export function hasProbabilities({ machines, origin }: DecisionState): boolean {
  return machines.fields.sigmoid !== null || (origin.type === "onnx" && origin.classSigmoids !== undefined);
}

/** Whether the decisions themselves choose a class, and not probabilities that are made from them. */
export function predictsByDecision(state: ClassifierState | MultiLabelState): boolean {
  const { origin, byDecision } = state;
  return !hasProbabilities(state) || byDecision === true || (origin.type === "onnx" && origin.byVotes);
}

/** The classes' places in the order that breaks ties, if LIBSVM's rules hold for the model. */
export function libsvmOrder({ origin, classes }: ClassifierState): number[] | undefined {
  if (origin.type === "libsvm") return origin.header.labels.map((label) => classes.indexOf(label));
  return origin.type === "onnx" && origin.byVotes ? [...classes.keys()] : undefined;
}

export function checkHasProbabilities(state: DecisionState): void {
  if (hasProbabilities(state)) return;
  throw new SvmError("NOT_AVAILABLE", "This model has no probabilities.", [
    remedy("Calibrate them when fitting", "probability", true),
    remedy("Use its raw scores", "classScores"),
  ]);
}

export function checkIsFitted({ origin }: DecisionState, member: string): void {
  if (origin.type === "fit") return;
  const file = origin.type === "onnx" ? "an ONNX" : "a LIBSVM model";
  throw new SvmError(
    "NOT_AVAILABLE",
    `${member} needs information that ${file} file does not hold. Fit the model with this library.`,
  );
}

export function checkHasCoefficients(state: DecisionState, member: string): void {
  if (state.form !== "linear" || state.hasRows) return;
  checkIsFitted(state, member);
  throw new SvmError(
    "NOT_AVAILABLE",
    `${member} needs dual coefficients, which SGD, the perceptron and a compact model don't keep. Use weights and report.`,
  );
}

/** For what needs dual coefficients together with the training rows that they belong to. */
export function checkHasRows(state: DecisionState, member: string): void {
  if (state.hasRows) return;
  checkIsFitted(state, member);
  checkHasCoefficients(state, member);
  throw new SvmError("NOT_AVAILABLE", `${member} needs the full model, and this one is compact or reduced.`);
}

export function checkOneLabel({ kind }: ModelState, member: string): void {
  if (kind === "multi-label")
    throw new SvmError("NOT_AVAILABLE", `${member} is not available for a multi-label model.`);
}

/** The two-class model of one machine, with only the support vectors that it uses. */
export function oneMachine<L extends Label>(
  state: DecisionState,
  index: number,
  classes: readonly L[],
): ClassifierState<L> {
  const machine = state.machines.at(index);
  const { support } = machine;
  const origin = withLabels(state.origin, classes);
  return {
    ...state,
    kind: "classifier",
    classes,
    positive: undefined,
    sure: undefined,
    settings: undefined,
    origin,
    machines: Machines.from([{ ...machine, support: range(support.length) }]),
    report: origin.type === "fit" ? machine.report : state.report,
    supportIndices: support.map((k) => state.supportIndices[k]),
    ...(state.form === "kernel" && { supportVectors: state.supportVectors.selectRows(support) }),
  };
}

function withLabels(origin: Origin, classes: readonly Label[]): Origin {
  if (origin.type === "fit") return origin;
  if (origin.type === "onnx") return { type: "onnx", byVotes: origin.byVotes };
  const { header } = origin;
  return { type: "libsvm", header: { ...header, labels: header.labels.filter((label) => classes.includes(label)) } };
}
