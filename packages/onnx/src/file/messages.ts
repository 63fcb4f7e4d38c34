// The messages of onnx.proto, with only the fields that are used here.

export const DATA_TYPE = { float32: 1, uint8: 2, int32: 6, int64: 7, string: 8, bool: 9, float64: 11 } as const;
export type DataType = keyof typeof DATA_TYPE;

export const ATTRIBUTE_TYPE = { int: 2, graph: 5, ints: 7, strings: 8 } as const;

export const ML_DOMAIN = "ai.onnx.ml";

export interface ModelProto {
  readonly irVersion?: number;
  readonly producerName?: string;
  readonly graph?: GraphProto;
  readonly opsetImport?: readonly { readonly domain?: string; readonly version?: number }[];
  readonly metadataProps?: readonly { readonly key?: string; readonly value?: string }[];
}

export interface GraphProto {
  readonly node?: readonly NodeProto[];
  readonly name?: string;
  readonly initializer?: readonly TensorProto[];
  readonly input?: readonly ValueInfoProto[];
  readonly output?: readonly ValueInfoProto[];
}

export interface NodeProto {
  readonly input?: readonly string[];
  readonly output?: readonly string[];
  readonly opType?: string;
  readonly attribute?: readonly AttributeProto[];
  readonly domain?: string;
}

export interface AttributeProto {
  readonly name?: string;
  readonly f?: number;
  readonly i?: number;
  readonly s?: string;
  readonly g?: GraphProto;
  readonly floats?: readonly number[];
  readonly ints?: readonly number[];
  readonly strings?: readonly string[];
  readonly type?: number;
}

export interface TensorProto {
  readonly dims?: readonly number[];
  readonly dataType?: number;
  readonly floatData?: readonly number[];
  readonly int32Data?: readonly number[];
  readonly stringData?: readonly string[];
  readonly int64Data?: readonly number[];
  readonly name?: string;
  readonly rawData?: Uint8Array;
  readonly doubleData?: readonly number[];
}

export interface ValueInfoProto {
  readonly name?: string;
  readonly type?: {
    readonly tensorType?: {
      readonly elemType?: number;
      readonly shape?: { readonly dim?: readonly { readonly dimValue?: number; readonly dimParam?: string }[] };
    };
  };
}

export type Scalar = "int" | "float" | "double" | "string" | "bytes";

/** By field number. A message's type is a function, since graphs and nodes hold each other. */
export type Schema = Readonly<Record<number, readonly [name: string, type: Scalar | (() => Schema), isList?: "list"]>>;

export const MODEL: Schema = {
  1: ["irVersion", "int"],
  2: ["producerName", "string"],
  7: ["graph", () => GRAPH],
  8: ["opsetImport", () => ({ 1: ["domain", "string"], 2: ["version", "int"] }), "list"],
  14: ["metadataProps", () => ({ 1: ["key", "string"], 2: ["value", "string"] }), "list"],
};

const GRAPH: Schema = {
  1: ["node", () => NODE, "list"],
  2: ["name", "string"],
  5: ["initializer", () => TENSOR, "list"],
  11: ["input", () => VALUE_INFO, "list"],
  12: ["output", () => VALUE_INFO, "list"],
};

const NODE: Schema = {
  1: ["input", "string", "list"],
  2: ["output", "string", "list"],
  4: ["opType", "string"],
  5: ["attribute", () => ATTRIBUTE, "list"],
  7: ["domain", "string"],
};

const ATTRIBUTE: Schema = {
  1: ["name", "string"],
  2: ["f", "float"],
  3: ["i", "int"],
  4: ["s", "string"],
  6: ["g", () => GRAPH],
  7: ["floats", "float", "list"],
  8: ["ints", "int", "list"],
  9: ["strings", "string", "list"],
  20: ["type", "int"],
};

const TENSOR: Schema = {
  1: ["dims", "int", "list"],
  2: ["dataType", "int"],
  4: ["floatData", "float", "list"],
  5: ["int32Data", "int", "list"],
  6: ["stringData", "string", "list"],
  7: ["int64Data", "int", "list"],
  8: ["name", "string"],
  9: ["rawData", "bytes"],
  10: ["doubleData", "double", "list"],
};

const VALUE_INFO: Schema = { 1: ["name", "string"], 2: ["type", () => ({ 1: ["tensorType", () => TENSOR_TYPE] })] };
const TENSOR_TYPE: Schema = { 1: ["elemType", "int"], 2: ["shape", () => ({ 1: ["dim", () => DIMENSION, "list"] })] };
const DIMENSION: Schema = { 1: ["dimValue", "int"], 2: ["dimParam", "string"] };
