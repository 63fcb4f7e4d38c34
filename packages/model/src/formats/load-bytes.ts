// Turns a safetensors file back into the saved form, with typed arrays for lists of numbers. load.ts checks that.

import { oneOf, SvmError } from "@svm/linalg";
import { Field, textDecoder } from "@svm/linalg/internal";
import type { StoredTensor } from "./checksum.js";
import { checksumOf } from "./checksum.js";

/** safetensors' name for each type of array, from the narrowest. */
export const TENSOR_TYPES: Readonly<Record<string, TensorType>> = {
  U8: Uint8Array,
  I8: Int8Array,
  U16: Uint16Array,
  I16: Int16Array,
  U32: Uint32Array,
  I32: Int32Array,
  F32: Float32Array,
  F64: Float64Array,
};

interface TensorType {
  readonly BYTES_PER_ELEMENT: number;
  new (contents: ArrayBufferLike | ArrayLike<number>): ArrayBufferView & ArrayLike<number>;
}

/** `parse` reads JSON. Bytes that do not start with a header's length are taken for a model's text. */
export function readBytes(given: ArrayBufferView | ArrayBufferLike, parse: (text: string) => unknown): unknown {
  const { buffer = given as ArrayBufferLike, byteOffset = 0, byteLength } = given as ArrayBufferView;
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  const textOf = (from: number, to?: number): string => textDecoder().decode(bytes.subarray(from, to));
  if (bytes[6] !== 0 || bytes[7] !== 0) return parse(textOf(0));
  const start = 8 + new DataView(buffer, byteOffset).getUint32(0, true);
  const file = new Field(bytes[4] || bytes[5] || start > byteLength ? null : parse(textOf(8, start)), "the file");
  if (!file.value) throw file.refuse("is cut off.");
  const { __metadata__: metadata, ...tensors } = file.value as Record<string, Record<string, unknown> | undefined>;
  if (typeof metadata?.model !== "string")
    throw new SvmError("INVALID_MODEL", "This is not a saved model. Give the bytes that toBytes wrote.");
  const model = new Field(parse(metadata.model), "model");
  const stored: StoredTensor[] = [];
  let end = 0;
  const listed = Object.keys(tensors).map((name) => [name, ...file.get(name).get("data_offsets").numbers(2)] as const);
  for (const [name, from, to] of listed.sort((a, b) => a[1] - b[1])) {
    const tensor = file.get(name);
    const dtype = tensor.get("dtype").as<string>(oneOf(...Object.keys(TENSOR_TYPES)));
    const Type = TENSOR_TYPES[dtype];
    const shape = tensor.get("shape").items();
    const size = shape.reduce((product, length) => product * length.size(), Type.BYTES_PER_ELEMENT);
    const path = name.split(".");
    const key = path.pop() as string;
    const parent = path.reduce((field, step) => new Field(ownValue(field, step), name), model);
    if (from !== end || to !== from + size || ownValue(parent, key) !== TENSOR) throw tensor.refuse("is out of place.");
    if (start + to > byteLength) throw file.refuse("is cut off.");
    (parent.value as Record<string, unknown>)[key] = new Type(
      buffer.slice(byteOffset + start + from, byteOffset + start + to),
    );
    stored.push({ name, dtype, bytes: bytes.subarray(start + from, start + to) });
    end = to;
  }
  if (start + end < byteLength) throw file.refuse("has bytes after its end.");
  if (metadata.checksum !== undefined && metadata.checksum !== checksumOf(metadata.model, stored))
    throw file.refuse("does not match its checksum.");
  return model.value;
}

/** What stands in the JSON where a tensor belongs. No field takes it, so a tensor that is lost is noticed. */
export const TENSOR = "tensor";

function ownValue({ value }: Field, key: string): unknown {
  return Object.hasOwn(Object(value), key) ? (value as Record<string, unknown>)[key] : undefined;
}
