// The form in which rows reach the loops. Any rows can go as floats. Two common kinds have a quicker form in float32:
//
//   wholes    Multiples of one step, such as pixels or counts, go as 16-bit whole numbers, two columns to a word.
//   factors   Where each column is 0 or one value v, as after one-hot encoding, the RBF kernel is a product with no exp:
//             exp(−γ‖x − y‖²) = exp(−γ‖x‖²) · exp(−γ‖y‖²) · Π exp(2γ vⱼyⱼ), over the columns j that x uses.

import { type FloatArray, largestMagnitude, type PairFunction, type Precision } from "@svm/linalg/internal";
import { type BuiltInKernel, pairFunctionOf } from "./definitions.js";
import type { FramedRows, MemoryKind } from "./frame.js";

export type Scheme =
  | { readonly kind: "floats" }
  | { readonly kind: "wholes"; readonly step: number }
  | { readonly kind: "factors"; readonly gamma: number; readonly levels: Float64Array };

/** Plain data, which a worker can share. */
export interface EncodedRows extends Omit<FramedRows, "values"> {
  readonly scheme: Scheme;
  readonly pairFunction: PairFunction;
  readonly values: FloatArray;
  /** 1 for each row that the scheme cannot hold. */
  readonly misfits?: Uint8Array;
}

/** Up to this γ‖x‖², cancellation in ‖x‖² + ‖y‖² − 2x·y costs the kernel value at most ten bits, and needs no repair. */
const SHORT = 1000;
/** The largest γ‖x‖² of the two sides at which no factor or partial product leaves float32's range. */
const [OWN_FACTORS, OTHER_FACTORS] = [16, 50];
/** A dot product must stay below 2³¹. */
const WHOLE_NORM = 2 ** 30;
/** Rows with fewer values than this are short. */
export const LONG_ROW: number = 48;

/** Whether rows use so much of their width that a dense copy is no great waste. */
export function isDenseEnough({ cols, indices, norms }: Omit<FramedRows, "values">): boolean {
  return cols <= 32 + (8 * indices.length) / norms.length;
}

export function asFloats(rows: FramedRows, pairFunction: PairFunction): EncodedRows {
  return { ...rows, pairFunction, scheme: { kind: "floats" } };
}

/** The floats' function, in its quick form where the rows allow. */
export function floatFunction(kernel: BuiltInKernel, { norms }: FramedRows): PairFunction {
  const careful = pairFunctionOf(kernel);
  if (kernel.type !== "rbf" || kernel.gamma * largestMagnitude(norms) > SHORT) return careful;
  return { ...careful, measure: "dot", curve: "gaussian", scale: 2 * kernel.gamma };
}

/** In the quickest scheme that holds every row. */
export function encodeRows(
  kernel: BuiltInKernel,
  rows: FramedRows,
  precision: Precision,
  Memory: MemoryKind = ArrayBuffer,
): EncodedRows {
  const floats = asFloats(rows, floatFunction(kernel, rows));
  if (precision === "f64" || floats.pairFunction.measure !== "dot") return floats;
  const scheme = factorScheme(kernel, rows) ?? wholeScheme(rows);
  if (!scheme) return floats;
  const { pairFunction } = floats;
  const special: PairFunction =
    scheme.kind === "factors"
      ? { ...pairFunction, measure: "product", curve: "none" }
      : { ...pairFunction, measure: "wholeDot", scale: pairFunction.scale * scheme.step ** 2 };
  const encoded = encodeLike({ scheme, pairFunction: special }, rows, Memory);
  return encoded.misfits?.includes(1) ? floats : encoded;
}

/** Other rows of the same frame, to be paired with encoded ones. */
export function encodeLike(
  like: Pick<EncodedRows, "scheme" | "pairFunction">,
  rows: FramedRows,
  Memory: MemoryKind = ArrayBuffer,
): EncodedRows {
  const { scheme, pairFunction } = like;
  const changed =
    scheme.kind === "wholes"
      ? asWholes(rows, scheme.step, Memory)
      : scheme.kind === "factors"
        ? asFactors(rows, scheme, Memory)
        : {};
  return { ...rows, scheme, pairFunction, ...changed };
}

function factorScheme(
  kernel: BuiltInKernel,
  { cols, indices, values, norms }: FramedRows,
): Exclude<Scheme, { kind: "floats" }> | undefined {
  if (
    kernel.type !== "rbf" ||
    values.length >= LONG_ROW * norms.length ||
    kernel.gamma * largestMagnitude(norms) > OWN_FACTORS
  )
    return undefined;
  const levels = new Float64Array(cols);
  for (let at = 0; at < values.length; at++) {
    const level = levels[indices[at]];
    if (level === 0) levels[indices[at]] = values[at];
    else if (level !== values[at]) return undefined;
  }
  return { kind: "factors", gamma: kernel.gamma, levels };
}

function asFactors(
  { indptr, indices, values, norms }: FramedRows,
  { gamma, levels }: Scheme & { kind: "factors" },
  Memory: MemoryKind,
): Partial<EncodedRows> {
  const usual = levels.map((level) => Math.fround(Math.exp(2 * gamma * level * level)));
  // The norms make up for the factors' rounding, which would otherwise add up along a row.
  const excess = usual.map((factor, column) => Math.log(factor) / 2 - gamma * levels[column] ** 2);
  const factors = new Float32Array(new Memory(4 * values.length));
  const [own, misfits] = [new Float64Array(norms.length), new Uint8Array(norms.length)];
  for (let row = 0; row < norms.length; row++) {
    let exponent = gamma * norms[row];
    for (let at = indptr[row]; at < indptr[row + 1]; at++) {
      const isUsual = values[at] === levels[indices[at]];
      factors[at] = isUsual ? usual[indices[at]] : Math.exp(2 * gamma * levels[indices[at]] * values[at]);
      if (isUsual) exponent += excess[indices[at]];
    }
    own[row] = Math.exp(-exponent);
    if (gamma * norms[row] > OTHER_FACTORS) misfits[row] = 1;
  }
  return { values: factors, norms: own, misfits };
}

/** A value that was once a float32 is this far from its multiple, and float32 would round it as much again. */
const OFF_STEP = 2 ** -23;
const SAMPLE_VALUES = 20_000;

/** Judged on the first values. The words must be well filled, or the scheme gains nothing. */
function wholeScheme(rows: FramedRows): Exclude<Scheme, { kind: "floats" }> | undefined {
  if (!isDenseEnough(rows)) return undefined;
  const [indices, values] = [rows.indices.subarray(0, SAMPLE_VALUES), rows.values.subarray(0, SAMPLE_VALUES)];
  let [least, shared] = [Infinity, 0];
  for (let at = 0; at < values.length; at++) {
    least = Math.min(least, Math.abs(values[at]));
    if (at > 0 && indices[at] >> 1 === indices[at - 1] >> 1) shared++;
  }
  if (shared < values.length / 4 || !(least > 1e-9)) return undefined;
  const holds = (step: number): boolean =>
    largestMagnitude(rows.norms) < WHOLE_NORM * step * step &&
    values.every((value) => Math.abs(value / step - Math.round(value / step)) <= OFF_STEP * Math.abs(value / step));
  const step = [1, least].find(holds);
  return step === undefined ? undefined : { kind: "wholes", step };
}

function asWholes(
  { cols, indptr: starts, indices: columns, values, norms }: FramedRows,
  step: number,
  Memory: MemoryKind,
): Partial<EncodedRows> {
  const indptr = new Int32Array(new Memory(4 * starts.length));
  const indices = new Int32Array(new Memory(4 * values.length));
  const words = new Int32Array(new Memory(4 * values.length));
  const misfits = new Uint8Array(norms.length);
  const perStep = 1 / step;
  /** Returns the position after the row's words, or −1 if it is off the steps. */
  const encodeRow = (from: number, end: number, first: number): number => {
    let at = first - 1;
    let last = -1;
    let word = 0;
    // The last column stands for those that the other side lacks, and counts only through the norm.
    for (let k = from; k < end && columns[k] < cols - 1; k++) {
      const exact = values[k] * perStep;
      const whole = (exact + 32768.5) >>> 0;
      if (Math.abs(exact + 32768 - whole) > OFF_STEP * Math.abs(exact)) return -1;
      const pair = columns[k] >> 1;
      const isNew = +(pair !== last);
      at += isNew;
      word = (word & (isNew - 1)) | ((whole ^ 0x8000) << (16 * (columns[k] & 1)));
      indices[at] = last = pair;
      words[at] = word;
    }
    return at + 1;
  };
  const scaled = norms.map((norm) => norm * perStep * perStep);
  for (let row = 0; row < norms.length; row++) {
    const end = scaled[row] < WHOLE_NORM ? encodeRow(starts[row], starts[row + 1], indptr[row]) : -1;
    indptr[row + 1] = Math.max(end, indptr[row]);
    if (end < 0) misfits[row] = 1;
  }
  const stored = indptr[norms.length];
  return {
    cols: (cols + 1) >> 1,
    indptr,
    indices: indices.subarray(0, stored),
    values: new Float32Array(words.buffer, 0, stored),
    norms: scaled,
    misfits,
  };
}
