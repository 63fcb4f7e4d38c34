// From svm-train's flags to an estimator.

import { NuSVC, NuSVR, OneClassSVM, SVC, SVR, type SvmType } from "@svm/core";
import { NON_NEGATIVE, numberRule, POSITIVE } from "@svm/linalg/internal";
import { type Arguments, flagNumber, upTo } from "./program.js";

const SVM_TYPES: readonly SvmType[] = ["c_svc", "nu_svc", "one_class", "epsilon_svr", "nu_svr"];
const KERNELS = ["linear", "poly", "rbf", "sigmoid", "precomputed"] as const;
const SHARE = numberRule("a number > 0 and ≤ 1", (value) => value > 0 && value <= 1);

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
    classWeights.set(label, (classWeights.get(label) ?? 1) * flagNumber(flag, word, POSITIVE));
  }
  // As in LIBSVM, a value that this type does not use may be any number.
  const usesC = svmType === "c_svc" || isRegression(svmType);
  const usesNu = svmType === "one_class" || svmType.startsWith("nu_");
  return {
    svmType,
    kernel: KERNELS[given.number("-t", 2, upTo(4))],
    degree: given.number("-d", 3, upTo(1000)),
    gamma: given.number("-g", 0, NON_NEGATIVE),
    coef0: given.number("-r", 0),
    C: given.number("-c", 1, usesC ? POSITIVE : undefined),
    nu: given.number("-n", 0.5, usesNu ? SHARE : undefined),
    epsilon: given.number("-p", 0.1, svmType === "epsilon_svr" ? NON_NEGATIVE : undefined),
    memoryMb: given.number("-m", 100, POSITIVE),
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

export function estimatorOf(settings: Settings): SVC | NuSVC | OneClassSVM | SVR | NuSVR {
  const { kernel, degree, gamma, coef0, memoryMb, tol, C, nu, epsilon, probability } = settings;
  const common = { kernel, degree, gamma, coef0, memoryMb, tol };
  switch (settings.svmType) {
    case "c_svc":
      return new SVC({ ...common, C, probability });
    case "nu_svc":
      return new NuSVC({ ...common, nu, probability });
    case "one_class":
      return new OneClassSVM({ ...common, nu });
    case "epsilon_svr":
      return new SVR({ ...common, C, epsilon });
    case "nu_svr":
      return new NuSVR({ ...common, C, nu });
  }
}
