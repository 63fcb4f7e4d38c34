// The loops under the factorisations. Their vectors have room to grow, so each loop takes the length in use.

/** The plane rotation (a, b) ↦ (cos·a + sin·b, cos·b − sin·a). */
export interface Rotation {
  readonly cos: number;
  readonly sin: number;
}

/** Givens's rotation, which takes (a, b) to (r, 0). */
export function givens(a: number, b: number): Rotation {
  if (b === 0) return { cos: 1, sin: 0 };
  // Math.hypot is rounded differently by different engines.
  const larger = Math.max(Math.abs(a), Math.abs(b));
  const [u, v] = [a / larger, b / larger];
  const radius = Math.sqrt(u * u + v * v);
  return { cos: u / radius, sin: v / radius };
}

export function rotate(a: Float64Array, b: Float64Array, { cos, sin }: Rotation, length: number): void {
  if (sin === 0 && cos === 1) return;
  for (let k = 0; k < length; k++) {
    const u = a[k];
    const v = b[k];
    a[k] = cos * u + sin * v;
    b[k] = cos * v - sin * u;
  }
}

/** The dot product of the first `length` entries. Four sums, so that no addition waits for the one before. */
export function leadingDot(a: Float64Array, b: Float64Array, length: number): number {
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let s3 = 0;
  let k = 0;
  for (; k + 3 < length; k += 4) {
    s0 += a[k] * b[k];
    s1 += a[k + 1] * b[k + 1];
    s2 += a[k + 2] * b[k + 2];
    s3 += a[k + 3] * b[k + 3];
  }
  for (; k < length; k++) s0 += a[k] * b[k];
  return s0 + s1 + (s2 + s3);
}

/** target += factor × source, for the first `length` entries. */
export function addScaled(target: Float64Array, factor: number, source: Float64Array, length: number): void {
  if (factor === 0) return;
  for (let k = 0; k < length; k++) target[k] += factor * source[k];
}

/**
 * target += Σₖ factors[k] × vectors[k], where vector k may be known to be zero from `ends[k]` on.
 * Four vectors at a time, so that `target` is read a quarter as often.
 */
export function addCombination(
  target: Float64Array,
  factors: ArrayLike<number>,
  vectors: Float64Array[],
  ends?: readonly number[],
): void {
  let k = 0;
  for (; k + 3 < factors.length; k += 4) {
    const [a, b, c, d] = [vectors[k], vectors[k + 1], vectors[k + 2], vectors[k + 3]];
    const [fa, fb, fc, fd] = [factors[k], factors[k + 1], factors[k + 2], factors[k + 3]];
    const length = ends ? Math.max(ends[k], ends[k + 1], ends[k + 2], ends[k + 3]) : target.length;
    for (let i = 0; i < length; i++) target[i] += fa * a[i] + fb * b[i] + (fc * c[i] + fd * d[i]);
  }
  for (; k < factors.length; k++) addScaled(target, factors[k], vectors[k], target.length);
}
