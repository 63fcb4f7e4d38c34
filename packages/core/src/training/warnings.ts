import type { BuiltInKernel } from "@svm/kernels";
import type { Warning } from "../models/report.js";
import type { TrainedMachine } from "./machine.js";

/** Such a kernel is no inner product, so there is no primal problem and no unique answer. */
export function isIndefinite(kernel: BuiltInKernel): boolean {
  return kernel.type === "sigmoid" || (kernel.type === "poly" && kernel.coef0 < 0 && kernel.degree > 1);
}

export const INDEFINITE_KERNEL: Warning = {
  code: "INDEFINITE_KERNEL",
  message:
    "The kernel is not positive semidefinite, so this may be only a local optimum, and it has no duality gap. Prefer rbf.",
};

export function stopWarnings({ stopReason, precision }: TrainedMachine): Warning[] {
  const notOptimal = (cause: string, remedy: string): Warning[] => [
    { code: "NOT_CONVERGED", message: `The fit ${cause}, so the model is not optimal. ${remedy}` },
  ];
  switch (stopReason) {
    case "converged":
      return [];
    case "maxIterations":
      return notOptimal("stopped at its iteration limit", "Scale the features, lower C, or raise maxIterations.");
    case "timeLimit":
      return notOptimal("stopped at its time limit", "Scale the features, lower C, or raise timeLimit.");
    case "precision": {
      const remedy = precision === "f32" ? 'Use precision "auto".' : "Scale the features, lower C, or raise tol.";
      const message = `Rounding in ${precision} is larger than tol, so the model cannot be shown to be optimal. ${remedy}`;
      return [{ code: "PRECISION_LOSS", message }];
    }
  }
}
