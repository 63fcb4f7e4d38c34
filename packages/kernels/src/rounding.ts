import { largestMagnitude, type Precision } from "@svm/linalg";
import { type BuiltInKernel, isStationary } from "./definitions.js";

/** The loops redo any distance that lost over ten bits, which caps the error of a stationary kernel in float64. */
const REPAIRED_ERROR = 1024;

/** The error of a kernel value between two rows of this norm, in units of roundoff. */
function errorAt(kernel: BuiltInKernel, norm: number): number {
  switch (kernel.type) {
    case "linear":
      return norm;
    case "poly":
      return kernel.degree * (kernel.gamma * norm + Math.abs(kernel.coef0)) ** kernel.degree;
    case "sigmoid":
      return kernel.gamma * norm + Math.abs(kernel.coef0);
    case "rbf":
    case "laplacian":
      return 1 + kernel.gamma * norm;
    case "exponential":
      return 1 + 4 * kernel.gamma * Math.sqrt(norm);
  }
}

/**
 * For each row, about how far off its kernel values can be. A stationary kernel is large only between rows of like
 * norm; the others may pair a row with the longest. Infinite where float32 lacks the range.
 */
export function roundingErrors(
  kernel: BuiltInKernel,
  norms: Float64Array,
  precision: Precision,
  longest: number = largestMagnitude(norms),
): Float64Array {
  const worst = errorAt(kernel, longest);
  const inRange = (value: number): boolean => value > 1e-25 && value < 1e25;
  if (precision === "f32" && ![longest, worst, "gamma" in kernel ? kernel.gamma : 1].every(inRange)) {
    return norms.map(() => Infinity);
  }
  const unit = precision === "f32" ? 2 ** -24 : 2 ** -53;
  if (!isStationary(kernel)) return norms.map((norm) => unit * Math.sqrt(errorAt(kernel, norm)) * Math.sqrt(worst));
  const cap = precision === "f64" ? REPAIRED_ERROR : Infinity;
  const errors = new Float64Array(norms.length);
  for (let k = 0; k < errors.length; k++) errors[k] = unit * Math.min(errorAt(kernel, norms[k]), cap);
  return errors;
}
