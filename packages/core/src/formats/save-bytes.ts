// The saved form as a safetensors file: the length of a JSON header in 8 bytes, the header, and the tensors' values.
// A tensor's name is its path in the saved form, the rest of which is in the header's metadata.

import { isRecord, remedy, SvmError } from "@svm/linalg";
import { textEncoder } from "@svm/linalg/internal";
import { FORMAT, type SavedModel } from "../models/save.js";
import { TENSOR, TENSOR_TYPES } from "./load-bytes.js";

interface Tensor {
  readonly name: string;
  readonly dtype: string;
  readonly shape: readonly number[];
  readonly values: ArrayLike<number>;
}

type SavedMachine = Record<string, unknown> & Record<"support" | "dualCoef", number[]> & { weights: number[] | null };

/** Lists of numbers in these fields describe the model, so they stay in the JSON. */
const DESCRIPTIONS = ["classes", "kernel", "libsvm", "ngrams", "range", "warnings"];
/** The most that other readers of safetensors accept. */
const MAX_HEADER_BYTES = 100_000_000;

export function writeBytes(saved: SavedModel): Uint8Array<ArrayBuffer> {
  const tensors: Tensor[] = [];
  const extract = (value: unknown, path: readonly string[], shape?: number[]): unknown => {
    if (typeof value !== "object" || value === null || DESCRIPTIONS.includes(path[path.length - 1])) return value;
    if (isNumbers(value)) {
      tensors.push({
        name: path.join("."),
        dtype: narrowestType(value),
        shape: shape ?? [value.length],
        values: value,
      });
      return TENSOR;
    }
    if (value instanceof Float64Array) return [];
    if (Array.isArray(value)) return value.map((item, k) => extract(item, [...path, String(k)]));
    const shapes = shapesIn(value as Record<string, unknown>);
    return Object.fromEntries(
      Object.entries(value).map(([key, entry]) => [key, extract(entry, [...path, key], shapes[key])]),
    );
  };
  const model = extract({ ...saved, machines: byField(saved.machines as SavedMachine[]) }, []);
  return layOut({ format: FORMAT, model: JSON.stringify(model) }, tensors);
}

function isNumbers(value: object): value is ArrayLike<number> {
  if (value instanceof Float64Array) return value.length > 0;
  return Array.isArray(value) && value.length > 0 && value.every((entry) => typeof entry === "number");
}

/** A dense matrix's `data` and the machines' `weights` have two dimensions. */
function shapesIn({ rows, cols, indptr, weights }: Record<string, unknown>): Record<string, number[]> {
  if (!(weights instanceof Float64Array)) return { data: [rows, cols] as number[] };
  const machines = (indptr as number[]).length - 1;
  return { weights: [machines, weights.length / machines] };
}

/** A model of many classes has too many machines to give each its own tensors. */
function byField(machines: readonly SavedMachine[]): object {
  const indptr = [0];
  for (const { support } of machines) indptr.push(indptr[indptr.length - 1] + support.length);
  const others = machines.map(({ support: _support, dualCoef: _dualCoef, weights: _weights, ...rest }) => rest);
  return {
    ...(machines.length > 0 && (column(others) as object)),
    intercept: machines.map(({ intercept }) => intercept),
    indptr,
    support: joined(machines.map(({ support }) => support)),
    dualCoef: joined(machines.map(({ dualCoef }) => dualCoef)),
    weights: machines[0]?.weights ? joined(machines.map(({ weights }) => weights as number[])) : null,
  };
}

/** One field of every machine: a list of its values, or one value if all are the same. Objects are split by field too. */
function column(values: readonly unknown[]): unknown {
  const [first] = values;
  const names = isRecord(first) ? Object.keys(first) : undefined;
  const isAlike = (value: unknown): boolean => isRecord(value) && String(Object.keys(value)) === String(names);
  if (names && values.every(isAlike))
    return Object.fromEntries(
      names.map((name) => [name, column(values.map((value) => (value as Record<string, unknown>)[name]))]),
    );
  if (!Array.isArray(first)) return values.every((value) => value === first) ? first : values;
  const text = JSON.stringify(first);
  return values.every((value) => JSON.stringify(value) === text) ? [first] : values;
}

function joined(lists: readonly number[][]): Float64Array {
  const all = new Float64Array(lists.reduce((total, { length }) => total + length, 0));
  let at = 0;
  for (const list of lists) {
    all.set(list, at);
    at += list.length;
  }
  return all;
}

function narrowestType(values: ArrayLike<number>): string {
  let [least, most, isWhole, isFloat32] = [0, 0, true, true];
  for (let k = 0; k < values.length && (isWhole || isFloat32); k++) {
    const value = values[k];
    least = Math.min(least, value);
    most = Math.max(most, value);
    isWhole &&= Number.isInteger(value);
    isFloat32 &&= Math.fround(value) === value;
  }
  for (const bits of isWhole ? [8, 16, 32] : []) {
    if (least === 0 && most < 2 ** bits) return `U${bits}`;
    if (least >= -(2 ** (bits - 1)) && most < 2 ** (bits - 1)) return `I${bits}`;
  }
  return isFloat32 ? "F32" : "F64";
}

/** The widest types come first, after a header that is padded with spaces, so that every value is aligned. */
function layOut(metadata: Record<string, string>, tensors: readonly Tensor[]): Uint8Array<ArrayBuffer> {
  const widthOf = ({ dtype }: Tensor): number => TENSOR_TYPES[dtype].BYTES_PER_ELEMENT;
  const sorted = tensors.toSorted((a, b) => widthOf(b) - widthOf(a));
  const header: Record<string, object> = { __metadata__: metadata };
  let size = 0;
  for (const tensor of sorted) {
    const end = size + widthOf(tensor) * tensor.values.length;
    header[tensor.name] = { dtype: tensor.dtype, shape: tensor.shape, data_offsets: [size, end] };
    size = end;
  }
  const text = textEncoder().encode(JSON.stringify(header));
  const length = 8 * Math.ceil(text.length / 8);
  if (length > MAX_HEADER_BYTES)
    throw new SvmError("TOO_LARGE", "The model's names, terms and warnings are over safetensors' limit of 100 MB.", [
      remedy("Leave out each machine's report", "compact", true),
      remedy("Save it as JSON"),
    ]);
  const bytes = new Uint8Array(8 + length + size);
  new DataView(bytes.buffer).setUint32(0, length, true);
  bytes.fill(" ".charCodeAt(0), 8, 8 + length).set(text, 8);
  let at = 8 + length;
  for (const { dtype, values } of sorted) {
    const { buffer } = new TENSOR_TYPES[dtype](values);
    bytes.set(new Uint8Array(buffer), at);
    at += buffer.byteLength;
  }
  return bytes;
}
