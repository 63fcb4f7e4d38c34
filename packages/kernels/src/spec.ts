// A kernel as an option gives it, and as a saved model holds it.

import { either, FINITE, isRecord, oneOf, POSITIVE, type Rule } from "@svm/linalg";
import type { Field } from "@svm/linalg/internal";
import { checkKernel, type Kernel, MAX_PARTS } from "./combined.js";
import { DEGREE, KERNEL_PARAMETERS, type KernelName } from "./definitions.js";

/** A built-in kernel by name or as data, or a sum or product of such. Parameters left out are the estimator's. */
export type KernelSpec =
  | KernelName
  | { readonly type: KernelName; readonly gamma?: number; readonly degree?: number; readonly coef0?: number }
  | { readonly type: "sum"; readonly kernels: readonly KernelSpec[]; readonly weights?: readonly number[] }
  | { readonly type: "product"; readonly kernels: readonly KernelSpec[] };

/** The options that give a kernel its parameters. */
export const PARAMETER_RULES: Readonly<Record<"gamma" | "degree" | "coef0", Rule>> = {
  gamma: /* @__PURE__ */ either(POSITIVE, /* @__PURE__ */ oneOf("scale", "auto")),
  degree: DEGREE,
  coef0: FINITE,
};

/** A built-in kernel takes the parameters that it leaves out from the estimator's options. */
export function completeKernel(
  given: unknown,
  { degree, coef0 }: { readonly degree: number; readonly coef0: number },
  gamma: () => number,
): Kernel {
  return checkKernel(given, (part) => {
    const named = typeof part === "string" ? { type: part } : part;
    if (!isRecord(named) || typeof named.type !== "string" || !Object.hasOwn(KERNEL_PARAMETERS, named.type))
      return named;
    const fallback = (name: string): number => (name === "gamma" ? gamma() : name === "degree" ? degree : coef0);
    const names = Object.keys(KERNEL_PARAMETERS[named.type as KernelName]);
    return { ...named, ...Object.fromEntries(names.map((name) => [name, named[name] ?? fallback(name)])) };
  });
}

/** A built-in kernel, or a sum or product of such, with all its parameters. */
export function readKernelData(root: Field): Kernel {
  let parts = 0;
  const read = (field: Field): Kernel => {
    if (++parts > MAX_PARTS) throw root.refuse(`has over ${MAX_PARTS} parts.`);
    const type = field.get("type").as<Kernel["type"]>(oneOf(...Object.keys(KERNEL_PARAMETERS), "sum", "product"));
    const kernel: Record<string, unknown> = { type };
    for (const [name, rule] of Object.entries(KERNEL_PARAMETERS[type as KernelName] ?? {}))
      kernel[name] = field.get(name).as(rule);
    if (type === "sum" || type === "product") {
      const kernels = field.get("kernels").items().map(read);
      if (kernels.length === 0) throw field.refuse("has no parts.");
      kernel.kernels = Object.freeze(kernels);
      const weights = field.get("weights");
      if (type === "sum" && weights.value !== undefined)
        kernel.weights = Object.freeze(weights.items(kernels.length).map((weight) => weight.as(POSITIVE)));
    }
    return Object.freeze(kernel) as Kernel;
  };
  return read(root);
}
