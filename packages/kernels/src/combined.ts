import { checkOptions, FINITE, isRecord, type Rule, SvmError } from "@svm/linalg";
import { type BuiltInKernel, checkBuiltInKernel } from "./definitions.js";

/** A built-in kernel, or a product or a positively weighted sum of kernels, which is a kernel again. */
export type Kernel =
  | BuiltInKernel
  | { readonly type: "sum"; readonly kernels: readonly Kernel[]; readonly weights?: readonly number[] }
  | { readonly type: "product"; readonly kernels: readonly Kernel[] };

export const MAX_PARTS: number = 64;

/** A checked, frozen copy. `complete` may fill in what a built-in kernel leaves out. */
export function checkKernel(given: unknown, complete: (part: unknown) => unknown = (part) => part): Kernel {
  let parts = 0;
  const check = (part: unknown): Kernel => {
    if (++parts > MAX_PARTS) throw new SvmError("INVALID_OPTION", `A kernel can have at most ${MAX_PARTS} parts.`);
    if (!isRecord(part) || (part.type !== "sum" && part.type !== "product")) return checkBuiltInKernel(complete(part));
    const list: Rule = {
      expected: "an array of one or more kernels",
      accepts: (value) => Array.isArray(value) && value.length > 0,
    };
    const weights: Rule = {
      expected: "an array with a number > 0 for each kernel",
      accepts: (value) =>
        Array.isArray(value) &&
        value.length === (part.kernels as unknown[]).length &&
        Array.from(value).every((weight) => FINITE.accepts(weight) && weight > 0),
    };
    const rules = {
      type: { expected: "a name", accepts: () => true },
      kernels: list,
      ...(part.type === "sum" && { weights }),
    };
    const checked = checkOptions(
      `A ${part.type} of kernels`,
      { kernels: null, ...part } as Record<string, unknown>,
      rules as Record<string, Rule>,
    );
    return Object.freeze({
      type: part.type,
      kernels: Object.freeze(Array.from(checked.kernels as unknown[], check)),
      ...(checked.weights !== undefined && { weights: Object.freeze([...(checked.weights as number[])]) }),
    });
  };
  return check(given);
}

export function builtInParts(kernel: Kernel): BuiltInKernel[] {
  return "kernels" in kernel ? kernel.kernels.flatMap(builtInParts) : [kernel];
}

/** Works out a kernel's values from those of its built-in parts, which it asks for in the order of `builtInParts`. */
export function combineValues(kernel: Kernel, valuesOf: (part: BuiltInKernel) => Float64Array): Float64Array {
  if (!("kernels" in kernel)) return valuesOf(kernel);
  let total: Float64Array | undefined;
  for (const [k, part] of kernel.kernels.entries()) {
    const values = combineValues(part, valuesOf);
    total ??= new Float64Array(values.length).fill(kernel.type === "sum" ? 0 : 1);
    if (kernel.type === "product") for (let at = 0; at < total.length; at++) total[at] *= values[at];
    else for (let at = 0, weight = kernel.weights?.[k] ?? 1; at < total.length; at++) total[at] += weight * values[at];
  }
  return total as Float64Array;
}
