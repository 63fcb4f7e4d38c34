// The operators in front of the estimator. skl2onnx writes a scaler as Scaler, or as arithmetic with constants.

import { range, type SvmError } from "@svm/linalg";
import { cannotRead } from "../file/errors.js";
import { DATA_TYPE } from "../file/messages.js";
import type { SavedStep } from "../file/saved.js";
import { numbersOf } from "../file/tensors.js";
import type { Node, Wiring } from "./node.js";

/** x becomes (x − centre) / spread. A list of one is for every column. */
export interface Affine {
  readonly centres: readonly number[];
  readonly spreads: readonly number[];
}

export type Change = Affine | "unit";

export const SCALERS: ReadonlySet<string> = new Set(["Scaler", "Normalizer", "Add", "Sub", "Mul", "Div"]);

/** The changes of whole rows that lead to `value`, first to last, and the value that they start from. */
export function traceScalers(wiring: Wiring, value: string): { input: string; changes: Change[] } {
  const changes: Change[] = [];
  let input = value;
  for (let node = wiring.sourceOf(input); node; node = wiring.sourceOf(input)) {
    if (!SCALERS.has(node.type) && !keepsNumbers(node)) break;
    input = scaledInput(wiring, node);
    if (!keepsNumbers(node)) changes.push(changeOf(wiring, node, input));
  }
  return { input, changes: changes.reverse() };
}

export function scaledInput(wiring: Wiring, node: Node): string {
  return node.inputs.find((name) => !wiring.constants.has(name)) ?? "";
}

export function keepsNumbers(node: Node): boolean {
  const { i: to } = node.attribute("to");
  return node.type === "Identity" || (node.type === "Cast" && (to === DATA_TYPE.float32 || to === DATA_TYPE.float64));
}

export function changeOf(wiring: Wiring, node: Node, input: string): Change {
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
  return wiring.isAlongRows(squares) && squares.attribute("keepdims").i !== 0;
}

/** Arithmetic in a row becomes one step. Our column k is the graph's column `order[k]`. */
export function stepsOf(changes: readonly Change[], order: readonly number[]): SavedStep[] {
  const width = order.length;
  const steps: SavedStep[] = [];
  for (const change of changes) {
    if (change === "unit") {
      steps.push({ type: "unit", width });
      continue;
    }
    const given = forEachColumn(change, width);
    const centres = order.map((column) => given.centres[column]);
    const spreads = order.map((column) => given.spreads[column]);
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

export function forEachColumn({ centres, spreads }: Affine, width: number): Affine {
  if (!spreads.every((spread) => spread > 0 && spread < Infinity))
    throw cannotRead("a scaler whose factor is zero or negative");
  return { centres: broadcast(centres, width), spreads: broadcast(spreads, width) };
}

export function broadcast(values: readonly number[], width: number): readonly number[] {
  if (values.length === 1) return new Array<number>(width).fill(values[0]);
  if (values.length === width) return values;
  throw otherWidth(width, values.length);
}

export function otherWidth(given: number, taken: number): SvmError {
  return cannotRead(
    `a step that takes ${taken} columns and is given ${given}`,
    "Unless the file is damaged, export it without add_indicator in a SimpleImputer, and without empty columns: skl2onnx writes those wrongly",
  );
}
