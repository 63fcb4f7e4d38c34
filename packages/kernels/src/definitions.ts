import {
  checkOptions,
  describe,
  FINITE,
  isRecord,
  numberRule,
  oneOf,
  POSITIVE,
  type Rule,
  SvmError,
} from "@svm/linalg";

/**
 * A kernel as plain data, which can be saved and sent to a worker.
 *
 *     linear   x·y                      rbf          exp(−γ‖x − y‖²)
 *     poly     (γ x·y + coef0)^degree   laplacian    exp(−γ‖x − y‖₁)
 *     sigmoid  tanh(γ x·y + coef0)      exponential  exp(−γ‖x − y‖₂)
 */
export type BuiltInKernel =
  | { readonly type: "linear" }
  | { readonly type: "poly"; readonly gamma: number; readonly degree: number; readonly coef0: number }
  | { readonly type: "sigmoid"; readonly gamma: number; readonly coef0: number }
  | { readonly type: "rbf" | "laplacian" | "exponential"; readonly gamma: number };

/** The `type` of a built-in kernel. */
export type KernelName = BuiltInKernel["type"];

export const DEGREE: Rule = numberRule(
  "a whole number from 0 to 1000",
  (n) => Number.isInteger(n) && n >= 0 && n <= 1000,
);

export const KERNEL_PARAMETERS: Readonly<Record<KernelName, Readonly<Record<string, Rule>>>> = {
  linear: {},
  poly: { gamma: POSITIVE, degree: DEGREE, coef0: FINITE },
  sigmoid: { gamma: POSITIVE, coef0: FINITE },
  rbf: { gamma: POSITIVE },
  laplacian: { gamma: POSITIVE },
  exponential: { gamma: POSITIVE },
};

/** A checked, frozen copy. */
export function checkBuiltInKernel(given: unknown): BuiltInKernel {
  const names = oneOf("linear", "poly", "sigmoid", "rbf", "laplacian", "exponential");
  if (!isRecord(given) || !names.accepts(given.type)) {
    const found = isRecord(given) ? `the type ${describe(given.type)}` : describe(given);
    throw new SvmError(
      "INVALID_OPTION",
      `A kernel is an object whose type is ${names.expected}, "sum" or "product", got ${found}.`,
    );
  }
  const parameters = KERNEL_PARAMETERS[given.type as KernelName];
  const kernel = checkOptions(`The ${given.type} kernel`, given, { type: names, ...parameters });
  for (const [name, { expected }] of Object.entries(parameters)) {
    if (!(name in kernel)) throw new SvmError("INVALID_OPTION", `The ${given.type} kernel needs ${name}, ${expected}.`);
  }
  return Object.freeze(kernel) as BuiltInKernel;
}

/** A built-in kernel as a curve applied to a measure m of two rows. */
export interface PairFunction {
  readonly measure: "dot" | "squaredDistance" | "manhattan";
  readonly curve: "power" | "tanh" | "exp" | "expOfRoot";
  readonly scale: number;
  readonly offset: number;
  readonly degree: number;
}

export function applyCurve({ curve, scale, offset, degree }: PairFunction, m: number): number {
  switch (curve) {
    case "power":
      return (scale * m + offset) ** degree;
    case "tanh":
      return Math.tanh(scale * m + offset);
    case "exp":
      return Math.exp(-scale * m);
    case "expOfRoot":
      return Math.exp(-scale * Math.sqrt(m));
  }
}

export function pairFunctionOf(kernel: BuiltInKernel): PairFunction {
  const plain = {
    scale: "gamma" in kernel ? kernel.gamma : 1,
    offset: "coef0" in kernel ? kernel.coef0 : 0,
    degree: 1,
  };
  switch (kernel.type) {
    case "linear":
      return { ...plain, measure: "dot", curve: "power" };
    case "poly":
      return { ...plain, measure: "dot", curve: "power", degree: kernel.degree };
    case "sigmoid":
      return { ...plain, measure: "dot", curve: "tanh" };
    case "rbf":
      return { ...plain, measure: "squaredDistance", curve: "exp" };
    case "laplacian":
      return { ...plain, measure: "manhattan", curve: "exp" };
    case "exponential":
      return { ...plain, measure: "squaredDistance", curve: "expOfRoot" };
  }
}

/** Whether the kernel sees only x − y, so that moving the origin changes nothing. */
export function isStationary(kernel: BuiltInKernel): boolean {
  return pairFunctionOf(kernel).measure !== "dot";
}
