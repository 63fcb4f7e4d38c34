import { describe } from "@svm/linalg";
import { cannotRead, damaged } from "./errors.js";
import { DATA_TYPE, type DataType, type TensorProto } from "./messages.js";

export type NumberType = Exclude<DataType, "string">;

/** The nonzero entries of a matrix, row after row. A position is row × cols + column. */
export interface Entries {
  readonly rows: number;
  readonly cols: number;
  readonly positions: number[];
  readonly values: number[];
}

const ARRAYS = { float32: Float32Array, float64: Float64Array, int32: Int32Array, uint8: Uint8Array };

export function tensorOf(name: string, type: NumberType, dims: number[], values: ArrayLike<number>): TensorProto {
  const array =
    type === "int64" ? BigInt64Array.from(values, BigInt) : new ARRAYS[type === "bool" ? "uint8" : type](values);
  return { name, dims, dataType: DATA_TYPE[type], rawData: new Uint8Array(array.buffer) };
}

export function numbersOf(tensor: TensorProto): number[] {
  const { name, dims = [], dataType, rawData } = tensor;
  const types = Object.entries({ ...ARRAYS, int64: BigInt64Array });
  const type = types.find(([each]) => DATA_TYPE[each as DataType] === dataType)?.[1];
  if (!type) throw cannotRead(`the constant ${describe(name)}, of data type ${dataType}`);
  const count = dims.reduce((product, size) => product * size, 1);
  // The copy is aligned, which a view of the file may not be.
  const values: ArrayLike<number | bigint> =
    rawData?.length === count * type.BYTES_PER_ELEMENT
      ? new type(new Uint8Array(rawData).buffer)
      : (tensor.floatData ?? tensor.doubleData ?? tensor.int64Data ?? tensor.int32Data ?? []);
  if (values.length === count) return Array.from(values, Number);
  throw damaged(`the constant ${describe(name)} lacks some of its values, or keeps them in another file`);
}
