// The operators in front of the estimator. skl2onnx writes a scaler as Scaler, or as arithmetic with constants.

import { range } from "@svm/linalg";
import { cannotRead, damaged } from "../file/errors.js";
import { DATA_TYPE } from "../file/messages.js";
import type { SavedStep } from "../file/saved.js";
import { numbersOf } from "../file/tensors.js";
import type { Node, Wiring } from "./node.js";

/** x becomes (x − centre) / spread. A list of one is for every column. */
interface Affine {
  readonly centres: readonly number[];
  readonly spreads: readonly number[];
}

export type Change = Affine | "unit";

/** The changes that lead to `value`, first to last, and the value that they start from. */
export function traceScalers(wiring: Wiring, value: string): { input: string; changes: Change[] } {
  const changes: Change[] = [];
  let input = value;
  for (let node = wiring.sourceOf(input); node; node = wiring.sourceOf(input)) {
    input = node.inputs.find((name) => !wiring.constants.has(name)) ?? "";
    if (!keepsNumbers(node)) changes.push(changeOf(wiring, node, input));
  }
  return { input, changes: changes.reverse() };
}

export function keepsNumbers(node: Node): boolean {
  const { i: to } = node.attribute("to");
  return node.type === "Identity" || (node.type === "Cast" && (to === DATA_TYPE.float32 || to === DATA_TYPE.float64));
}

function changeOf(wiring: Wiring, node: Node, input: string): Change {
  if (node.type === "Scaler")
    return { centres: node.floats("offset"), spreads: node.floats("scale").map((scale) => 1 / scale) };
  if (node.type === "Normalizer") {
    const { s: norm = "MAX" } = node.attribute("norm");
    if (norm === "L2") return "unit";
    throw cannotRead(`a Normalizer with the ${norm} norm`);
  }
  if (node.type === "Div" && isLengthOf(wiring, node.inputs[1], input)) return "unit";
  const isFirst = node.inputs[0] === input;
  const tensor = wiring.constants.get(node.inputs[isFirst ? 1 : 0]);
  const isArithmetic = ["Add", "Mul", ...(isFirst ? ["Sub", "Div"] : [])].includes(node.type);
  if (!isArithmetic || !tensor || tensor.dims?.slice(0, -1).some((size) => size !== 1))
    throw cannotRead(`${node.title} in front of its estimator`);
  const values = numbersOf(tensor);
  if (node.type === "Add") return { centres: values.map((value) => 0 - value), spreads: [1] };
  if (node.type === "Mul") return { centres: [0], spreads: values.map((value) => 1 / value) };
  return node.type === "Sub" ? { centres: values, spreads: [1] } : { centres: [0], spreads: values };
}

/** In float64, a Normalizer is x / Sqrt(ReduceSumSquare(x)) along each row. */
function isLengthOf(wiring: Wiring, length: string, input: string): boolean {
  const root = wiring.sourceOf(length);
  const squares = root?.type === "Sqrt" ? wiring.sourceOf(root.inputs[0]) : undefined;
  if (squares?.type !== "ReduceSumSquare" || squares.inputs[0] !== input) return false;
  const axes = squares.attribute("axes").ints ?? wiring.constants.get(squares.inputs[1])?.int64Data;
  return String(axes) === "1" && squares.attribute("keepdims").i !== 0;
}

/** Arithmetic in a row becomes one step. */
export function stepsOf(changes: readonly Change[], width: number): SavedStep[] {
  const steps: SavedStep[] = [];
  for (const change of changes) {
    if (change === "unit") {
      steps.push({ type: "unit", width });
      continue;
    }
    const [centres, spreads] = [change.centres, change.spreads].map((values) => forEachColumn(values, width));
    if (!spreads.every((spread) => spread > 0 && spread < Infinity))
      throw cannotRead("a scaler whose factor is zero or negative");
    const before = steps.at(-1);
    if (before?.type === "scaling")
      steps[steps.length - 1] = {
        ...before,
        centres: centres.map((centre, k) => before.centres[k] + centre * before.spreads[k]),
        spreads: spreads.map((spread, k) => spread * before.spreads[k]),
      };
    else steps.push({ type: "scaling", width, columns: Array.from(range(width)), centres, spreads });
  }
  return steps;
}

function forEachColumn(values: readonly number[], width: number): readonly number[] {
  if (values.length === 1) return new Array<number>(width).fill(values[0]);
  if (values.length === width) return values;
  throw damaged(`its scaler has ${values.length} columns, and its estimator ${width}`);
}
