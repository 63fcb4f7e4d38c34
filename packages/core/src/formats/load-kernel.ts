import type { Kernel, KernelName } from "@svm/kernels";
import { KERNEL_PARAMETERS, MAX_PARTS } from "@svm/kernels/internal";
import { oneOf, POSITIVE } from "@svm/linalg/internal";
import type { Field } from "./field.js";

/** A built-in kernel, or a sum or product of such, with all its parameters. */
export function readKernelData(root: Field): Kernel {
  let parts = 0;
  const read = (field: Field): Kernel => {
    if (++parts > MAX_PARTS) throw root.refuse("has too many parts.");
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
