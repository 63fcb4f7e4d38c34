import { remedy, SvmError } from "@svm/linalg";
import {
  ATTRIBUTE_TYPE,
  type AttributeProto,
  DATA_TYPE,
  type DataType,
  type GraphProto,
  ML_DOMAIN,
  type NodeProto,
  type TensorProto,
  type ValueInfoProto,
} from "../file/messages.js";
import { PREFIX } from "../file/saved.js";
import { type Entries, type NumberType, tensorOf } from "../file/tensors.js";

/** The name of a tensor in the graph. */
export type Value = string;

type Attribute = number | readonly number[] | readonly string[] | GraphProto;

/** A runtime holds each matrix dense, in float64, and this many values are 1 GB. */
const MAX_VALUES = 2 ** 27;

export function checkSize(what: string, rows: number, cols: number): void {
  if (rows * cols <= MAX_VALUES) return;
  throw new SvmError(
    "TOO_LARGE",
    `As ONNX, this model's ${what} would be a dense ${rows}×${cols} matrix, over the limit of ${MAX_VALUES} values.`,
    [remedy("Use fewer classes or columns, or a linear model")],
  );
}

/** Builds an ONNX graph. It computes in float64, and the first axis of what it computes is the rows of the batch. */
export class Graph {
  #nodes: NodeProto[] = [];
  readonly #constants: TensorProto[] = [];
  readonly #inputs: ValueInfoProto[] = [];
  readonly #outputs: ValueInfoProto[] = [];
  readonly #publicNames = new Set<string>();
  #count = 0;

  input(name: string, type: DataType, cols: number): Value {
    const free = this.#publicName(name);
    this.#inputs.push(valueInfo(free, type, ["N", cols]));
    return free;
  }

  /** Without `cols`, it has one value for each row. */
  output(name: string, value: Value, type: DataType, cols?: number): void {
    const free = this.#publicName(name);
    this.#nodes.push({ opType: "Identity", input: [value], output: [free] });
    this.#outputs.push(valueInfo(free, type, cols === undefined ? ["N"] : ["N", cols]));
  }

  /** A number among the inputs is a float64 constant. */
  op(opType: string, inputs: readonly (Value | number)[], attributes: Record<string, Attribute> = {}): Value {
    const output = this.#name();
    this.#nodes.push({
      opType,
      input: inputs.map((input) => (typeof input === "number" ? this.constant("float64", [], [input]) : input)),
      output: [output],
      attribute: Object.entries(attributes).map(([name, value]) => attributeOf(name, value)),
      ...(opType === "LabelEncoder" && { domain: ML_DOMAIN }),
    });
    return output;
  }

  cast(value: Value, type: DataType): Value {
    return this.op("Cast", [value], { to: DATA_TYPE[type] });
  }

  /** Keeps the axis, with length 1. */
  sum(value: Value, axis: number): Value {
    return this.op("ReduceSum", [value, this.ints([axis])]);
  }

  /** left × rightᵀ. onnxruntime would fold a factor that follows MatMul into it as a float32, and leaves Gemm alone. */
  product(left: Value, right: Value): Value {
    return this.op("Gemm", [left, right], { transB: 1 });
  }

  /** `name` is for what `fromOnnx` looks up. */
  constant(type: NumberType, dims: number[], values: ArrayLike<number>, name?: string): Value {
    const value = this.#name(name);
    this.#constants.push(tensorOf(value, type, dims, values));
    return value;
  }

  vector(values: ArrayLike<number>, name?: string): Value {
    return this.constant("float64", [values.length], values, name);
  }

  ints(values: ArrayLike<number>): Value {
    return this.constant("int64", [values.length], values);
  }

  strings(values: readonly string[]): Value {
    const name = this.#name();
    this.#constants.push({ name, dims: [values.length], dataType: DATA_TYPE.string, stringData: values });
    return name;
  }

  /** Stored in the narrowest type that is exact, and without its zeros if it has many. A runtime expands it on loading. */
  matrix({ rows, cols, positions, values }: Entries, name?: string): Value {
    const type = values.every((value) => value === (value & 255))
      ? "uint8"
      : values.every((value) => value === Math.fround(value))
        ? "float32"
        : "float64";
    if (4 * values.length > rows * cols) {
      const dense = new Float64Array(rows * cols);
      for (let k = 0; k < values.length; k++) dense[positions[k]] = values[k];
      return this.cast(this.constant(type, [rows, cols], dense, name), "float64");
    }
    const filled = this.op("ScatterElements", [
      this.op("Expand", [0, this.ints([rows * cols])]),
      this.constant("int32", [values.length], positions, name && `${name}.positions`),
      this.cast(this.constant(type, [values.length], values, name), "float64"),
    ]);
    return this.op("Reshape", [filled, this.ints([rows, cols])]);
  }

  /** Replaces `start` by the body's `next`, `times` times or until `goesOn` is false. `turn` is a list of one index. */
  loop(times: number, start: Value, body: (current: Value, turn: Value) => { next: Value; goesOn?: Value }): Value {
    const [turn, condition, current] = [this.#name(), this.#name(), this.#name()];
    const [outer, node]: NodeProto[][] = [this.#nodes, []];
    this.#nodes = node;
    const { next, goesOn } = body(current, this.op("Reshape", [turn, this.ints([1])]));
    const output = [valueInfo(this.op("Identity", [goesOn ?? condition]), "bool", []), valueInfo(next, "float64")];
    this.#nodes = outer;
    const input = [valueInfo(turn, "int64", []), valueInfo(condition, "bool", []), valueInfo(current, "float64")];
    return this.op("Loop", [this.constant("int64", [], [times]), this.constant("bool", [], [1]), start], {
      body: { name: this.#name(), node, input, output },
    });
  }

  finish(): GraphProto {
    return { name: "svm", node: this.#nodes, initializer: this.#constants, input: this.#inputs, output: this.#outputs };
  }

  #name(name: string = String(this.#count++)): Value {
    return PREFIX + name;
  }

  /** A table may have a column called "label", or one with no name. */
  #publicName(wanted: string): string {
    let name = wanted === "" || wanted.startsWith(PREFIX) ? `_${wanted}` : wanted;
    while (this.#publicNames.has(name)) name += "_";
    this.#publicNames.add(name);
    return name;
  }
}

function valueInfo(name: string, type: DataType, dims?: readonly (number | string)[]): ValueInfoProto {
  const dim = dims?.map((size) => (typeof size === "string" ? { dimParam: size } : { dimValue: size }));
  return { name, type: { tensorType: { elemType: DATA_TYPE[type], shape: dim && { dim } } } };
}

function attributeOf(name: string, value: Attribute): AttributeProto {
  if (typeof value === "number") return { name, type: ATTRIBUTE_TYPE.int, i: value };
  if (!Array.isArray(value)) return { name, type: ATTRIBUTE_TYPE.graph, g: value as GraphProto };
  return typeof value[0] === "string"
    ? { name, type: ATTRIBUTE_TYPE.strings, strings: value }
    : { name, type: ATTRIBUTE_TYPE.ints, ints: value };
}
