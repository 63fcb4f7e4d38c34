import { largestMagnitude } from "../arrays.js";
import { addScaled, leadingDot } from "../rotations.js";

/** Householder's reflection I − τvvᵀ. */
export interface Reflection {
  readonly v: Float64Array;
  readonly tau: number;
  /** It takes the vector that it was made for to (image, 0, …, 0). */
  readonly image: number;
}

/** The reflection that clears all of x but its first entry. x is overwritten, and becomes v. */
export function reflectionOf(x: Float64Array): Reflection {
  const first = x[0];
  const largestOther = largestMagnitude(x.subarray(1));
  if (largestOther === 0) return { v: x, tau: 0, image: first };
  // Dividing first keeps the squares in range.
  const largest = Math.max(largestOther, Math.abs(first));
  for (let k = 0; k < x.length; k++) x[k] /= largest;
  // Of the two images, the one further from x is found without cancellation.
  const norm = (first < 0 ? -1 : 1) * Math.sqrt(leadingDot(x, x, x.length));
  x[0] += norm;
  return { v: x, tau: 1 / (norm * x[0]), image: -norm * largest };
}

/** Reflects the last entries of `target`, as many as v has. */
export function reflect({ v, tau }: Reflection, target: Float64Array): void {
  const tail = target.subarray(target.length - v.length);
  addScaled(tail, -tau * leadingDot(v, tail, v.length), v, v.length);
}
