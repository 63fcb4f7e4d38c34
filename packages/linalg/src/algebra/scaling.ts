import { largestMagnitude } from "../arrays.js";

/** The power of two that brings a magnitude near 1. Multiplying by it adds no rounding error. */
export function unitScale(magnitude: number): number {
  if (magnitude === 0) return 1;
  return 2 ** Math.min(-Math.round(Math.log2(magnitude)), 1023);
}

/** Scales a vector in place so that its largest entry is near 1, and returns the factor. */
export function scaleToUnit(vector: Float64Array): number {
  const scale = unitScale(largestMagnitude(vector));
  for (let k = 0; k < vector.length; k++) vector[k] *= scale;
  return scale;
}

/** Multiplies each entry by its own factor, in place. */
export function scaleEach(vector: Float64Array, scales: ArrayLike<number>): Float64Array {
  for (let k = 0; k < vector.length; k++) vector[k] *= scales[k];
  return vector;
}
