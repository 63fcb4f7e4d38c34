// The saved form as a safetensors file: the length of a JSON header in 8 bytes, the header, and the tensors' values.
// A tensor's name is its path in the saved form, the rest of which is in the header's metadata.

import { remedy, SvmError } from "@svm/linalg";
import { textEncoder } from "@svm/linalg/internal";
import type { SavedModel } from "../state/saved-form.js";
import { FORMAT } from "../state/saved-form.js";
import { checksumOf } from "./checksum.js";
import { TENSOR, TENSOR_TYPES } from "./load-bytes.js";

interface Tensor {
  readonly name: string;
  readonly dtype: string;
  readonly shape: readonly number[];
  readonly values: ArrayLike<number>;
}

/** Lists of numbers in these fields describe the model, so they stay in the JSON. */
const DESCRIPTIONS = ["classes", "kernel", "least", "libsvm", "most", "ngrams", "range", "settings", "warnings"];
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
    if (ArrayBuffer.isView(value)) return [];
    if (Array.isArray(value)) return value.map((item, k) => extract(item, [...path, String(k)]));
    const shapes = shapesIn(value as Record<string, unknown>);
    return Object.fromEntries(
      Object.entries(value).map(([key, entry]) => [key, extract(entry, [...path, key], shapes[key])]),
    );
  };
  return layOut(JSON.stringify(extract(saved, [])), tensors);
}

function isNumbers(value: object): value is ArrayLike<number> {
  if (ArrayBuffer.isView(value)) return value.byteLength > 0;
  return Array.isArray(value) && value.length > 0 && value.every((entry) => typeof entry === "number");
}

/** A dense matrix's `data` and the machines' `weights` have two dimensions. */
function shapesIn({ rows, cols, indptr, weights }: Record<string, unknown>): Record<string, number[]> {
  if (!indptr || !(weights instanceof Float64Array)) return { data: [rows, cols] as number[] };
  const machines = (indptr as number[]).length - 1;
  return { weights: [machines, weights.length / machines] };
}

function narrowestType(values: ArrayLike<number>): string {
  let least = 0;
  let most = 0;
  let isWhole = true;
  let isFloat32 = true;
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
function layOut(model: string, tensors: readonly Tensor[]): Uint8Array<ArrayBuffer> {
  const widthOf = ({ dtype }: Tensor): number => TENSOR_TYPES[dtype].BYTES_PER_ELEMENT;
  const stored = tensors
    .toSorted((a, b) => widthOf(b) - widthOf(a))
    .map((tensor) => ({ ...tensor, bytes: bytesOf(tensor) }));
  const header: Record<string, object> = {
    __metadata__: { format: FORMAT, model, checksum: checksumOf(model, stored) },
  };
  let size = 0;
  for (const { name, dtype, shape, bytes } of stored) {
    header[name] = { dtype, shape, data_offsets: [size, size + bytes.length] };
    size += bytes.length;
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
  for (const tensor of stored) {
    bytes.set(tensor.bytes, at);
    at += tensor.bytes.length;
  }
  return bytes;
}

function bytesOf({ dtype, values }: Tensor): Uint8Array {
  const Type = TENSOR_TYPES[dtype];
  const { buffer, byteOffset, byteLength } = values instanceof Type ? values : new Type(values);
  return new Uint8Array(buffer, byteOffset, byteLength);
}
