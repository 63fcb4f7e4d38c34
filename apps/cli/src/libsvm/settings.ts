// From svm-train's flags to an estimator.

import { NuSVC, NuSVR, OneClassSVM, SVC, SVR, type SvmType } from "@svm/core";
import { NON_NEGATIVE, numberRule, POSITIVE, POSITIVE_OR_INFINITE } from "@svm/linalg";
import { ANY_NUMBER, type Arguments, flagNumber, upTo } from "./program.js";

const SVM_TYPES: readonly SvmType[] = ["c_svc", "nu_svc", "one_class", "epsilon_svr", "nu_svr"];
const KERNELS = ["linear", "poly", "rbf", "sigmoid", "precomputed"] as const;
const SHARE = numberRule("a number > 0 and ≤ 1", (value) => value > 0 && value <= 1);
const WEIGHT = numberRule("a number ≥ 0", (value) => value >= 0);
/** Replaces an infinite cost where an estimator takes none. No multiplier of a solvable problem comes near it. */
const HUGE_COST = 1e15;

export interface Settings {
  readonly svmType: SvmType;
  readonly kernel: (typeof KERNELS)[number];
  readonly degree: number;
  /** 0 stands for 1 / the largest index. */
  readonly gamma: number;
  readonly coef0: number;
  readonly C: number;
  readonly nu: number;
  readonly epsilon: number;
  readonly memoryMb: number;
  readonly tol: number;
  readonly probability: boolean;
  readonly classWeights: ReadonlyMap<number, number>;
}

export function readSettings(given: Arguments): Settings {
  const svmType = SVM_TYPES[given.number("-s", 0, upTo(4))];
  // The solver decides for itself when to shrink.
  given.number("-h", 1, upTo(1));
  const classWeights = new Map<number, number>();
  for (const [flag, [word]] of given.flags.filter(([name]) => name.startsWith("-w"))) {
    const label = Number(flag.slice(2));
    classWeights.set(label, (classWeights.get(label) ?? 1) * Math.min(flagNumber(flag, word, WEIGHT), HUGE_COST));
  }
  // As in LIBSVM, a value that this type does not use may be any number.
  const kernel = KERNELS[given.number("-t", 2, upTo(4))];
  const usesGamma = kernel !== "linear" && kernel !== "precomputed";
  const usesC = svmType === "c_svc" || svmType === "epsilon_svr";
  const usesNu = svmType === "one_class" || svmType.startsWith("nu_");
  return {
    svmType,
    kernel,
    degree: given.number("-d", 3, kernel === "poly" ? upTo(1000) : ANY_NUMBER),
    gamma: given.number("-g", 0, usesGamma ? NON_NEGATIVE : ANY_NUMBER),
    coef0: given.number("-r", 0),
    C: given.number("-c", 1, usesC ? POSITIVE_OR_INFINITE : svmType === "nu_svr" ? POSITIVE : ANY_NUMBER),
    nu: given.number("-n", 0.5, usesNu ? SHARE : ANY_NUMBER),
    epsilon: given.number("-p", 0.1, svmType === "epsilon_svr" ? NON_NEGATIVE : ANY_NUMBER),
    memoryMb: Math.min(given.number("-m", 100, POSITIVE_OR_INFINITE), 2 ** 20),
    tol: given.number("-e", 1e-3, POSITIVE),
    probability: given.number("-b", 0, upTo(1)) === 1,
    classWeights,
  };
}

export function isRegression(svmType: SvmType): boolean {
  return svmType.endsWith("_svr");
}

export function isClassification(svmType: SvmType): boolean {
  return svmType.endsWith("_svc");
}

/** Whether -w leaves the class any weight. */
export function isWeighted({ svmType, classWeights }: Settings, label: number): boolean {
  return svmType !== "c_svc" || classWeights.get(label) !== 0;
}

export function estimatorOf(settings: Settings): SVC | NuSVC | OneClassSVM | SVR | NuSVR {
  const { kernel, degree, gamma, coef0, memoryMb, tol, C, nu, epsilon, probability } = settings;
  const common = {
    kernel,
    coef0,
    memoryMb,
    tol,
    ...(kernel === "poly" && { degree }),
    ...(gamma > 0 && gamma < Infinity && { gamma }),
  };
  switch (settings.svmType) {
    case "c_svc":
      return new SVC({ ...common, C, probability });
    case "nu_svc":
      return new NuSVC({ ...common, nu, probability });
    case "one_class":
      return new OneClassSVM({ ...common, nu });
    case "epsilon_svr":
      return new SVR({ ...common, C: C === Infinity ? HUGE_COST : C, epsilon });
    case "nu_svr":
      return new NuSVR({ ...common, C, nu });
  }
}
