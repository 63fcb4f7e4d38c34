import { isStationary, type KernelSource } from "@svm/kernels/internal";
import { type Precision, remedy, warning } from "@svm/linalg";
import { LOWER_C, SCALE_FEATURES } from "@svm/linalg/internal";
import type { Calibration } from "../calibration/calibrate.js";
import type { StopReason, Warning } from "../models/report.js";
import type { ModelKind } from "../models/state.js";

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

const CALIBRATION_DOUBTS: Readonly<Record<Exclude<Calibration["basis"], "held-out">, string>> = {
  training:
    "A class has too few rows to calibrate on held-out ones, so the probabilities come from the training rows and are only a rough guide.",
  "no-signal":
    "On held-out rows the model did no better than chance, so the probabilities are only the classes' shares. Tune the model.",
  unfinished: "The fits that calibrate the probabilities did not converge, so those are rough. Scale the features.",
};

export function calibrationWarnings(calibration: Calibration | undefined): Warning[] {
  if (!calibration || calibration.basis === "held-out") return [];
  return [{ code: "ROUGH_PROBABILITIES", message: CALIBRATION_DOUBTS[calibration.basis] }];
}

interface Outcome {
  readonly stopReason: StopReason;
  readonly precision: Precision;
  readonly calibration: Calibration | undefined;
  /** Those that are not zero. */
  readonly coef: Float64Array;
  readonly normSquared: number;
  readonly dualityGap: number;
  readonly epsilon: number;
}

export function machineWarnings(machine: Outcome, kind: ModelKind): Warning[] {
  const warnings = [...stopWarnings(machine), ...calibrationWarnings(machine.calibration)];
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
