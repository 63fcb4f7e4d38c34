import { isStationary, type KernelSource } from "@svm/kernels/internal";
import type { Warning } from "@svm/linalg";
import { type Precision, remedy, warning } from "@svm/linalg";
import { LOWER_C, SCALE_FEATURES } from "@svm/linalg/internal";
import type { StopReason } from "@svm/model";
import type { ModelKind } from "@svm/model/internal";

export const INDEFINITE_KERNEL: Warning = {
  code: "INDEFINITE_KERNEL",
  message:
    "The kernel is not positive semidefinite, so this may be only a local optimum, and it has no duality gap. Prefer the RBF kernel.",
};

export const NO_WASM_MEMORY: Warning = /* @__PURE__ */ warning(
  "NO_WASM_MEMORY",
  "WebAssembly could not get the memory for this fit, so it ran on the plain loops, which are many times slower.",
  remedy("Ask for less memory", "memoryMb"),
  remedy("Use fewer rows"),
);

interface Outcome {
  readonly stopReason: StopReason;
  readonly precision: Precision;
  /** Those that are not zero. */
  readonly coef: Float64Array;
  readonly normSquared: number;
  readonly dualityGap: number;
  readonly epsilon: number;
}

export function machineWarnings(machine: Outcome, kind: ModelKind): Warning[] {
  const warnings = stopWarnings(machine);
  const { coef, normSquared, dualityGap, epsilon, stopReason } = machine;
  if (stopReason !== "converged") return warnings;
  if (kind === "regressor" && coef.length === 0) {
    const message = `Every target lies within ${epsilon} of one value, inside the tube, so the model is that constant.`;
    warnings.push(warning("CONSTANT_MODEL", message, remedy("Make the tube narrower", "epsilon")));
  }
  // w is within √(2 × gap) of the optimum, so the optimum may be 0.
  if (kind === "one-class" && Math.abs(normSquared) <= 2 * dualityGap) {
    const message =
      "The rows surround the origin of the kernel's feature space, so w = 0 and the decisions are only noise. Use the RBF kernel.";
    warnings.push({ code: "CONSTANT_MODEL", message });
  }
  return warnings;
}

export function stopWarnings({ stopReason, precision }: Pick<Outcome, "stopReason" | "precision">): Warning[] {
  if (stopReason === "converged") return [];
  if (stopReason === "precision") {
    const remedies =
      precision === "f32"
        ? [remedy("Allow float64", "precision", "auto")]
        : [SCALE_FEATURES, LOWER_C, remedy("Raise the tolerance", "tol")];
    const message = `Rounding in ${precision} is larger than the tolerance, so the model cannot be shown to be optimal.`;
    return [warning("PRECISION_LOSS", message, ...remedies)];
  }
  const limit = stopReason === "timeLimit" ? "time" : "iteration";
  const message = `The fit stopped at its ${limit} limit, so the model is not optimal.`;
  return [warning("NOT_CONVERGED", message, SCALE_FEATURES, LOWER_C, remedy("Raise the limit", stopReason))];
}

export function untrainedWarnings(untrained: number, machines: number, noun: string): Warning[] {
  if (untrained === 0) return [];
  const message = `The time limit came before ${untrained} of the ${machines} ${noun} were trained at all, so predictions of those classes are guesses.`;
  return [warning("NOT_CONVERGED", message, remedy("Raise the limit", "timeLimit"))];
}

/** Below this, exp(−γ·distance) is 1 to eight digits for every pair of rows. */
const FLAT = 1e-8;

/** gamma "scale" does this to a column with a large offset, since it takes the variance of all entries together. */
export function flatKernelWarnings(source: KernelSource): Warning[] {
  if (source.kind !== "built-in" || !("gamma" in source.kernel) || !isStationary(source.kernel)) return [];
  const { type, gamma } = source.kernel;
  const norm = source.largestNorm;
  if (norm === 0 || gamma * (type === "exponential" ? Math.sqrt(norm) : norm) >= FLAT) return [];
  const message = `With γ = ${Number(gamma.toPrecision(2))} the kernel can hardly tell any two rows apart.`;
  return [warning("FLAT_KERNEL", message, SCALE_FEATURES, remedy("Narrow the kernel", "gamma"))];
}
