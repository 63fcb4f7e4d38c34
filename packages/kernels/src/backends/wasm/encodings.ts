// The form in which rows reach the WebAssembly loops. Any rows can go as floats. Two common kinds have a quicker form in
// float32:
//
//   int16     Multiples of one step, such as pixels or counts, go as 16-bit whole numbers, two columns to a word.
//   factors   Where each column is 0 or one value v, as after one-hot encoding, the RBF kernel is a product with no exp:
//             exp(−γ‖x − y‖²) = exp(−γ‖x‖²) · exp(−γ‖y‖²) · Π exp(2γ vⱼyⱼ), over the columns j that x uses.

import { affine, type FloatArray, largestMagnitude } from "@svm/linalg";
import type { TransformedRows } from "../../column-transform.js";
import type { PairFunction } from "../../definitions.js";
import type { Packed, PackRequest } from "../backend.js";

/**
 * "int16Dot" reads each value's bits as two whole numbers. "product" multiplies the two norms and the packed row's values
 * in the columns that both rows use. "gaussian" is exp(−scale·(the two norms − m)).
 */
export interface LoopFunction extends Omit<PairFunction, "measure" | "curve"> {
  readonly measure: PairFunction["measure"] | "int16Dot" | "product";
  readonly curve: PairFunction["curve"] | "gaussian" | "none";
}

export interface EncodedRows {
  readonly indptr: Int32Array;
  readonly indices: Int32Array;
  readonly values: FloatArray | Int32Array;
  readonly norms: Float64Array;
  /** The rows that the encoding cannot hold. */
  readonly misfits: readonly number[];
}

export interface Encoding {
  readonly name: Packed["encoding"];
  readonly loopFunction: LoopFunction;
  readonly cols: number;
  /** Whether these can be the rows that are held, which other rows are then paired with. */
  admits(rows: TransformedRows): boolean;
  encode(rows: TransformedRows): EncodedRows;
}

/** Up to this γ‖x‖², cancellation in ‖x‖² + ‖y‖² − 2x·y costs the kernel value at most ten bits, and needs no repair. */
const SHORT = 1000;

/** The encodings to try, quickest first, judged on a sample of the rows. The last admits any. */
export function encodingsFor({ pairFunction, precision, method }: PackRequest, sample: TransformedRows): Encoding[] {
  const { cols } = sample;
  const exact: Encoding = {
    name: "floats",
    loopFunction: pairFunction,
    cols,
    admits: () => true,
    encode: (rows) => ({ ...rows, misfits: [] }),
  };
  if (pairFunction.measure === "manhattan") return [{ ...exact, cols: 2 * cols, encode: splitSigns }];
  const isRbf = pairFunction.measure === "squaredDistance" && pairFunction.curve === "exp";
  if (method === "exact" || !(isRbf || pairFunction.measure === "dot")) return [exact];
  const gamma = pairFunction.scale;
  const floats: Encoding = isRbf
    ? {
        ...exact,
        loopFunction: { ...pairFunction, measure: "dot", curve: "gaussian", scale: 2 * gamma },
        admits: ({ norms }) => gamma * largestMagnitude(norms) <= SHORT,
        encode: (rows) => ({ ...rows, norms: affine(rows.norms, 0.5), misfits: [] }),
      }
    : exact;
  const special =
    method === "quickest" && precision === "f32"
      ? [isRbf ? factorEncoding(floats, gamma, sample) : undefined, int16Encoding(floats, sample)]
      : [];
  return [...special.filter((encoding) => encoding !== undefined), floats, exact];
}

/** Column j becomes 2j for values above 0, and 2j + 1 for the sizes of those below. Every Manhattan distance is kept. */
function splitSigns({ indptr, indices: columns, values, norms }: TransformedRows): EncodedRows {
  const indices = new Int32Array(values.length);
  const sizes = new Float64Array(values.length);
  for (let at = 0; at < values.length; at++) {
    indices[at] = 2 * columns[at] + +(values[at] < 0);
    sizes[at] = Math.abs(values[at]);
  }
  return { indptr, indices, values: sizes, norms, misfits: [] };
}

/** The largest γ‖x‖² of the two sides at which no factor or partial product leaves float32's range. */
const OWN_FACTORS = 16;
const OTHER_FACTORS = 50;
/** In longer rows, exp is a small part of the work. */
const LONG_ROW = 48;

function factorEncoding(floats: Encoding, gamma: number, sample: TransformedRows): Encoding | undefined {
  const { cols } = floats;
  if (sample.values.length >= LONG_ROW * sample.norms.length) return undefined;
  // For each column: its one value, that value's factor, and by how much rounding changed the factor's logarithm.
  const levels = new Float64Array(cols);
  const usual = new Float64Array(cols).fill(1);
  const excess = new Float64Array(cols);
  const admits = ({ indices, values, norms }: TransformedRows): boolean => {
    for (let at = 0; at < values.length; at++) {
      const column = indices[at];
      if (levels[column] === values[at]) continue;
      if (levels[column] !== 0) return false;
      levels[column] = values[at];
      usual[column] = Math.fround(Math.exp(2 * gamma * values[at] ** 2));
      excess[column] = Math.log(usual[column]) / 2 - gamma * values[at] ** 2;
    }
    return gamma * largestMagnitude(norms) <= OWN_FACTORS;
  };
  const encode = ({ indptr, indices, values, norms }: TransformedRows): EncodedRows => {
    const factors = new Float32Array(values.length);
    const own = new Float64Array(norms.length);
    const misfits: number[] = [];
    for (let row = 0; row < norms.length; row++) {
      let exponent = gamma * norms[row];
      for (let at = indptr[row]; at < indptr[row + 1]; at++) {
        const isUsual = values[at] === levels[indices[at]];
        factors[at] = isUsual ? usual[indices[at]] : Math.exp(2 * gamma * levels[indices[at]] * values[at]);
        // The norms make up for the factors' rounding, which would otherwise add up along a row.
        if (isUsual) exponent += excess[indices[at]];
      }
      own[row] = Math.exp(-exponent);
      if (gamma * norms[row] > OTHER_FACTORS) misfits.push(row);
    }
    return { indptr, indices, values: factors, norms: own, misfits };
  };
  const loopFunction: LoopFunction = { ...floats.loopFunction, measure: "product", curve: "none" };
  return admits(sample) ? { name: "factors", loopFunction, cols, admits, encode } : undefined;
}

/** A dot product must stay below 2³¹. */
const INT16_NORM = 2 ** 30;
/** A value that was once a float32 is this far from its multiple, and float32 would round it as much again. */
const OFF_STEP = 2 ** -23;

/** The words must be well filled, or the encoding gains nothing. */
function int16Encoding(floats: Encoding, sample: TransformedRows): Encoding | undefined {
  const { indices, values } = sample;
  let least = Infinity;
  let shared = 0;
  for (let at = 0; at < values.length; at++) {
    least = Math.min(least, Math.abs(values[at]));
    if (at > 0 && indices[at] >> 1 === indices[at - 1] >> 1) shared++;
  }
  if (shared < values.length / 4 || !(least > 1e-9)) return undefined;
  const step = [1, least].find((step) => asInt16(sample, step, 1).misfits.length === 0);
  if (step === undefined) return undefined;
  const { loopFunction, admits } = floats;
  return {
    name: "int16",
    loopFunction: { ...loopFunction, measure: "int16Dot", scale: loopFunction.scale * step ** 2 },
    cols: (floats.cols >> 1) + 1,
    admits,
    encode: (rows) => asInt16(rows, step, loopFunction.curve === "gaussian" ? 0.5 : 1),
  };
}

function asInt16(
  { cols, indptr: starts, indices: columns, values, norms }: TransformedRows,
  step: number,
  normShare: number,
): EncodedRows {
  const indptr = new Int32Array(starts.length);
  const indices = new Int32Array(values.length);
  const words = new Int32Array(values.length);
  const misfits: number[] = [];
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
  for (let row = 0; row < norms.length; row++) {
    const end =
      norms[row] * perStep ** 2 < INT16_NORM - 2 ** 16 ? encodeRow(starts[row], starts[row + 1], indptr[row]) : -1;
    indptr[row + 1] = Math.max(end, indptr[row]);
    if (end < 0) misfits.push(row);
  }
  const stored = indptr[norms.length];
  return {
    indptr,
    indices: indices.subarray(0, stored),
    values: words.subarray(0, stored),
    norms: affine(norms, normShare * perStep ** 2),
    misfits,
  };
}
