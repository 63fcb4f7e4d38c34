// From decisions to labels and probabilities, by the rules of the model's own `predict`, ties included.

import type { Label } from "@svm/core";
import { range } from "@svm/linalg";
import type { DataType } from "../file/messages.js";
import type { Outline, SavedMachine } from "../file/saved.js";
import type { Entries } from "../file/tensors.js";
import { checkSize, type Graph, type Value } from "./graph.js";
import { couple, coupleInOrder, logistic, restProbabilities, twoProbabilities } from "./probabilities.js";
import type { InputType } from "./table.js";

/** f > this is f ≥ 0, even where tiny numbers are flushed to 0. */
const BELOW_ZERO = -(2 ** -1022);

/** As in @svm/core, a one-class decision this small relative to the intercept is on the boundary. */
const ROUNDING = 1e-13;

export function writeOutputs(
  graph: Graph,
  f: Value,
  outline: Outline,
  machines: readonly SavedMachine[],
  type: InputType,
): void {
  const { kind, classes = [], libsvm } = outline;
  const numbers = (name: string, value: Value, cols: number): void =>
    graph.output(name, graph.cast(value, type), type, cols);
  if (kind === "regressor") {
    numbers("prediction", f, 1);
    return;
  }
  const z = machines[0].sigmoid ? logOdds(graph, f, machines) : undefined;
  const probabilities = z && (kind === "multi-label" ? logistic(graph, z) : classProbabilities(graph, z, outline));
  if (kind === "multi-label")
    graph.output("label", graph.cast(graph.op("Greater", [z ?? f, 0]), "int64"), "int64", classes.length);
  else if (kind === "one-class") {
    const bound = libsvm ? 0 : BELOW_ZERO - ROUNDING * Math.abs(machines[0].intercept);
    writeLabel(graph, placeOf(graph, graph.op("Greater", [f, bound])), [-1, 1]);
  } else writeLabel(graph, ...winners(graph, f, probabilities, outline));
  if (probabilities) numbers("probabilities", probabilities, classes.length);
  numbers("scores", f, machines.length);
}

function logOdds(graph: Graph, f: Value, machines: readonly SavedMachine[]): Value {
  const slopes = machines.map(({ sigmoid }) => sigmoid?.slope ?? 0);
  const offsets = machines.map(({ sigmoid }) => sigmoid?.offset ?? 0);
  return graph.op("Add", [graph.op("Mul", [f, graph.vector(slopes, "slopes")]), graph.vector(offsets, "offsets")]);
}

/** The classes' places in the order that breaks ties, if LIBSVM's rules hold. */
function libsvmOrder({ classes = [], libsvm, onnx }: Outline): number[] | undefined {
  return onnx?.byVotes ? Array.from(range(classes.length)) : libsvm?.labels.map((label) => classes.indexOf(label));
}

function classProbabilities(graph: Graph, z: Value, outline: Outline): Value {
  const { classes = [], isLinear, onnx } = outline;
  if (classes.length === 2 && !onnx?.byVotes) return twoProbabilities(graph, logistic(graph, z));
  if (isLinear) return restProbabilities(graph, z);
  const [later, order] = [logistic(graph, z), libsvmOrder(outline)];
  return order ? coupleInOrder(graph, later, order) : couple(graph, later, classes.length);
}

/** Each row's place in the list of labels that comes with it. */
function winners(
  graph: Graph,
  f: Value,
  probabilities: Value | undefined,
  outline: Outline,
): [Value, readonly Label[]] {
  const { classes = [], threshold, isLinear, onnx } = outline;
  if (threshold) {
    const bound = threshold.positive === classes[1] ? BELOW_ZERO : 0;
    return [placeOf(graph, graph.op("Greater", [graph.op("Sub", [f, threshold.decision]), bound])), classes];
  }
  const order = libsvmOrder(outline);
  const raw = (): Value => (isLinear && classes.length > 2 ? f : votes(graph, f, classes.length, order));
  const scores = probabilities && !onnx?.byVotes ? probabilities : raw();
  const ordered = order ? graph.op("Gather", [scores, graph.ints(order)], { axis: 1 }) : scores;
  return [graph.op("ArgMax", [ordered], { axis: 1, keepdims: 0 }), order?.map((place) => classes[place]) ?? classes];
}

/** A class starts with the vote of each pair in which it is first, and loses it to the later class if f > 0. */
function votes(graph: Graph, f: Value, classes: number, order: readonly number[] | undefined): Value {
  const pairs = (classes * (classes - 1)) / 2;
  checkSize("votes", classes, pairs);
  const changes: Entries = { rows: classes, cols: pairs, positions: [], values: [] };
  const bounds: number[] = [];
  for (let first = 0; first < classes; first++) {
    for (let second = first + 1; second < classes; second++) {
      changes.positions.push(first * pairs + bounds.length, second * pairs + bounds.length);
      changes.values.push(-1, 1);
      bounds.push(order && order.indexOf(second) > order.indexOf(first) ? BELOW_ZERO : 0);
    }
  }
  const isLater = graph.cast(graph.op("Greater", [f, order ? graph.vector(bounds) : 0]), "float64");
  const start = graph.vector(range(classes).map((place) => classes - 1 - place));
  return graph.op("Add", [graph.product(isLater, graph.matrix(changes)), start]);
}

function placeOf(graph: Graph, isSecond: Value): Value {
  return graph.op("Squeeze", [graph.cast(isSecond, "int64"), graph.ints([1])]);
}

function writeLabel(graph: Graph, place: Value, labels: readonly Label[]): void {
  const type = labelType(labels);
  const list =
    type === "string" ? graph.strings(labels as string[]) : graph.constant(type, [labels.length], labels.map(Number));
  graph.output("label", graph.op("Gather", [list, place]), type);
}

function labelType(labels: readonly Label[]): DataType {
  if (typeof labels[0] === "number") return labels.every(Number.isSafeInteger) ? "int64" : "float64";
  return typeof labels[0] === "string" ? "string" : "bool";
}
