import { describe, isList, SvmError } from "./errors.js";

/** How floating-point values are stored: in 32 or 64 bits. */
export type Precision = "f32" | "f64";

/** A vector in either precision. */
export type FloatArray = Float32Array | Float64Array;

/** 0, 1, … `length` − 1 */
export function range(length: number): Int32Array {
  const result = new Int32Array(length);
  for (let k = 0; k < length; k++) result[k] = k;
  return result;
}

/** `values[positions[k]]` for each k. */
export function gather(values: ArrayLike<number>, positions: ArrayLike<number>): Float64Array {
  const result = new Float64Array(positions.length);
  for (let k = 0; k < result.length; k++) result[k] = values[positions[k]];
  return result;
}

/** `gather` for lists of rows. A function that sees only one type of array is compiled once. */
export function pick(rows: Int32Array, places: Int32Array): Int32Array {
  const picked = new Int32Array(places.length);
  for (let k = 0; k < places.length; k++) picked[k] = rows[places[k]];
  return picked;
}

/** The positions of the values that are not zero. */
export function nonZeros(values: ArrayLike<number>): Int32Array {
  const positions = new Int32Array(values.length);
  let count = 0;
  for (let k = 0; k < values.length; k++) if (values[k] !== 0) positions[count++] = k;
  return positions.subarray(0, count);
}

/** factor × value + offset, for each value. Zero times an infinite factor counts as zero. */
export function affine(values: ArrayLike<number>, factor: number, offset: number = 0): Float64Array {
  const result = new Float64Array(values.length);
  for (let k = 0; k < result.length; k++) result[k] = values[k] === 0 ? offset : factor * values[k] + offset;
  return result;
}

/** Σ aₖbₖ over the entries of `a`. `b` must be at least as long. */
export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let k = 0; k < a.length; k++) sum += a[k] * b[k];
  return sum;
}

/** Σ values, added from first to last. */
export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let k = 0; k < values.length; k++) total += values[k];
  return total;
}

/** The largest absolute value (the ∞-norm), or 0 if there are no values. */
export function largestMagnitude(values: ArrayLike<number>): number {
  let largest = 0;
  for (let k = 0; k < values.length; k++) largest = Math.max(largest, Math.abs(values[k]));
  return largest;
}

/** Refuses anything but an array or a typed array, and one of another `length` if that is given. */
export function checkList(name: string, value: unknown, length?: number): asserts value is ArrayLike<unknown> {
  if (!isList(value)) throw new SvmError("INVALID_DATA", `${name} must be an array, got ${describe(value)}.`);
  if (length !== undefined && value.length !== length) {
    throw new SvmError("SHAPE_MISMATCH", `${name} has length ${value.length}, expected ${length}.`);
  }
}

/** A checked copy of a list of numbers. They must be finite, unless `infinite` allows ±Infinity. */
export function toVector(name: string, values: unknown, length?: number, infinite: boolean = false): Float64Array {
  checkList(name, values, length);
  const result = new Float64Array(values.length);
  for (let k = 0; k < result.length; k++) {
    const value = values[k];
    if (typeof value !== "number" || (infinite ? Number.isNaN(value) : !Number.isFinite(value))) {
      const expected = infinite ? "a number" : "a finite number";
      throw new SvmError("INVALID_DATA", `${name}, index ${k}: expected ${expected}, got ${describe(value)}.`);
    }
    result[k] = value;
  }
  return result;
}

/** A vector of zeros. One that is too large to allocate is refused with TOO_LARGE, in a message that starts with `what`. */
export function allocate(length: number, what: string): Float64Array {
  try {
    return new Float64Array(length);
  } catch {
    const size = `${(length / 2 ** 27).toFixed(1)} GB`;
    throw new SvmError("TOO_LARGE", `${what} needs ${size}, which cannot be allocated. Use fewer rows or columns.`);
  }
}

/** Checked weights for `rows` rows: all 1 unless given. */
export function toSampleWeights(given: ArrayLike<number> | undefined, rows: number): Float64Array {
  if (given === undefined) return new Float64Array(rows).fill(1);
  const weights = toVector("sampleWeight", given, rows);
  const bad = weights.findIndex((weight) => weight < 0);
  if (bad >= 0)
    throw new SvmError(
      "INVALID_DATA",
      `sampleWeight, index ${bad}: ${weights[bad]} is negative. Use 0 to leave a row out.`,
    );
  const total = sum(weights);
  if (total > 0 && total < Infinity) return weights;
  throw new SvmError(
    "INVALID_DATA",
    `sampleWeight adds up to ${total}. Give some rows a weight > 0, of moderate size.`,
  );
}
