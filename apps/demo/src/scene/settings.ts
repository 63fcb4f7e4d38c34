export const ESTIMATORS = {
  SVC: "C-SVC",
  NuSVC: "ν-SVC",
  LinearSVC: "Linear SVC (coordinate descent)",
  SGDClassifier: "Linear SVC (SGD)",
  Perceptron: "Perceptron",
  OneClassSVM: "One-class SVM",
  SVR: "ε-SVR (regression)",
  NuSVR: "ν-SVR (regression)",
  LinearSVR: "Linear SVR (regression)",
} as const;
export const KERNELS = {
  linear: "Linear",
  rbf: "RBF",
  poly: "Polynomial",
  sigmoid: "Sigmoid",
  laplacian: "Laplacian",
  exponential: "Exponential",
} as const;
export const SOLVERS = { auto: "Automatic", smo: "SMO", "active-set": "Active set" } as const;
export const LOSSES = { hinge: "Hinge", squaredHinge: "Squared hinge" } as const;

/** The label of each control, which messages use too. */
export const LABELS: Readonly<Record<keyof Settings, string>> = {
  estimator: "Estimator",
  kernel: "Kernel",
  solver: "Solver",
  loss: "Loss",
  C: "C",
  hard: "Hard margin",
  nu: "ν",
  epsilon: "ε",
  gamma: "γ",
  degree: "Degree",
  coef0: "coef0",
  probability: "Probabilities",
};

export type EstimatorName = keyof typeof ESTIMATORS;
export type Task = "classes" | "one-class" | "regression";

/** Every control's value. Each estimator takes only some. */
export interface Settings {
  readonly estimator: EstimatorName;
  readonly kernel: keyof typeof KERNELS;
  readonly solver: keyof typeof SOLVERS;
  readonly loss: keyof typeof LOSSES;
  readonly C: number;
  readonly hard: boolean;
  readonly nu: number;
  readonly epsilon: number;
  readonly gamma: number;
  readonly degree: number;
  readonly coef0: number;
  readonly probability: boolean;
}

export type Options = Partial<Omit<Settings, "estimator" | "hard">>;

/** The option that stops a fit at the step on show. */
export type StepLimit = { readonly maxIterations: number } | { readonly epochs: number };

const OPTION_NAMES: Record<EstimatorName, (keyof Options)[]> = {
  SVC: ["C", "kernel", "solver", "probability"],
  NuSVC: ["nu", "kernel", "solver", "probability"],
  LinearSVC: ["C", "loss", "probability"],
  SGDClassifier: ["C", "loss"],
  Perceptron: [],
  OneClassSVM: ["nu", "kernel", "solver"],
  SVR: ["C", "epsilon", "kernel", "solver"],
  NuSVR: ["C", "nu", "kernel", "solver"],
  LinearSVR: ["C", "epsilon"],
};

export function taskOf({ estimator }: Pick<Settings, "estimator">): Task {
  if (estimator === "OneClassSVM") return "one-class";
  return estimator.endsWith("SVR") ? "regression" : "classes";
}

/** What the estimator's constructor gets. The controls, the fit and the copied code all follow it. */
export function optionsOf(settings: Settings): Options {
  const names = [...OPTION_NAMES[settings.estimator]];
  if (names.includes("kernel")) {
    if (settings.kernel !== "linear") names.push("gamma");
    if (settings.kernel === "poly") names.push("degree");
    if (settings.kernel === "poly" || settings.kernel === "sigmoid") names.push("coef0");
  }
  const options: Options = Object.fromEntries(names.map((name) => [name, settings[name]]));
  return settings.hard && settings.estimator === "SVC" ? { ...options, C: Infinity } : options;
}

/**
 * Far tighter than the library's defaults, which suit predictions but leave α and ξ wrong in the digits that a card
 * shows. A kernel model's tolerance bounds the error in f(x). A linear one's bounds the relative duality gap, which
 * goes as the square of that error. SGD gains digits slowly, and only has to bring its line onto the QP's.
 */
export function toleranceOf(settings: Settings): { readonly tol?: number } {
  if (settings.estimator === "Perceptron") return {};
  if (settings.estimator === "SGDClassifier") return { tol: 1e-4 };
  const { kernel, C } = optionsOf(settings);
  if (!kernel) return { tol: 1e-12 };
  // A hard margin between overlapping classes has α so large that rounding alone comes to 1e-5.
  return { tol: C === Infinity ? 1e-4 : 1e-5 };
}

/** SGD and the perceptron work on w alone. */
export const hasMultipliers = ({ estimator }: Settings): boolean =>
  estimator !== "SGDClassifier" && estimator !== "Perceptron";

/** The solver keeps the sum of α fixed, and the model multiplies them all so that its margins are at ±1. */
export const isRescaled = (settings: Settings): boolean =>
  settings.estimator === "NuSVC" || optionsOf(settings).C === Infinity;
