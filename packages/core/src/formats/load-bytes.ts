// Turns a safetensors file back into the saved form, with typed arrays for lists of numbers. formats/load.ts checks that.

import { isList, oneOf, SvmError } from "@svm/linalg";
import { Field, textDecoder } from "@svm/linalg/internal";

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
  let end = 0;
  const listed = Object.keys(tensors).map((name) => [name, ...file.get(name).get("data_offsets").numbers(2)] as const);
  for (const [name, from, to] of listed.sort((a, b) => a[1] - b[1])) {
    const tensor = file.get(name);
    const Type = TENSOR_TYPES[tensor.get("dtype").as<string>(oneOf(...Object.keys(TENSOR_TYPES)))];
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
    end = to;
  }
  if (start + end < byteLength) throw file.refuse("has bytes after its end.");
  return { ...(model.value as object), machines: machinesOf(model.get("machines")) };
}

/** What stands in the JSON where a tensor belongs. No field takes it, so a tensor that is lost is noticed. */
export const TENSOR = "tensor";

function ownValue({ value }: Field, key: string): unknown {
  return Object.hasOwn(Object(value), key) ? (value as Record<string, unknown>)[key] : undefined;
}

/** The machines are stored by field. Their coefficients are one sparse matrix, and their weights a dense one. */
function machinesOf(field: Field): unknown[] {
  const indptr = field.get("indptr").numbers();
  const count = indptr.length - 1;
  const [support, dualCoef] = ["support", "dualCoef"].map(
    (name) => field.get(name).list(indptr[count]) as Float64Array,
  );
  const weights = field.get("weights").value === null ? null : (field.get("weights").list() as Float64Array);
  const width = Number(weights?.length) / count;
  if (indptr[0] !== 0 || indptr.some((at, k) => at < indptr[k - 1] || at % 1) || width % 1)
    throw field.refuse("is out of place.");
  const entry = (column: unknown, k: number): unknown => {
    if (typeof column !== "object" || !column) return column;
    if (isList(column)) return column.length === count ? column[k] : column.length === 1 ? column[0] : undefined;
    const record: Record<string, unknown> = { ...column };
    for (const name in record) record[name] = entry(record[name], k);
    return record;
  };
  // An empty list is an array, and has no `subarray`.
  const part = (all: Float64Array | null, from: number, to: number): unknown => all?.subarray?.(from, to) ?? all;
  return Array.from({ length: count }, (_, k) =>
    Object.assign(entry(field.value, k) as object, {
      support: part(support, indptr[k], indptr[k + 1]),
      dualCoef: part(dualCoef, indptr[k], indptr[k + 1]),
      weights: part(weights, k * width, (k + 1) * width),
    }),
  );
}
