// From decisions to labels and probabilities, by the rules of the model's own `predict`, ties included.

import { range } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import type { Machine } from "@svm/model";
import { BOUNDARY_ROUNDING, pairAt, pairCount, type Sigmoid } from "@svm/model/internal";
import type { DataType } from "../file/messages.js";
import type { Outline } from "../file/saved.js";
import type { Entries } from "../file/tensors.js";
import { checkSize, type Graph, type Value } from "./graph.js";
import { couple, coupleInOrder, logistic, restProbabilities, twoProbabilities } from "./probabilities.js";
import type { InputType } from "./table.js";

/** f > this is f ≥ 0, even where tiny numbers are flushed to 0. */
const BELOW_ZERO = -(2 ** -1022);

export function writeOutputs(
  graph: Graph,
  f: Value,
  outline: Outline,
  machines: readonly Machine[],
  type: InputType,
): void {
  const { kind, classes = [], libsvm, floor, byDecision, onnx } = outline;
  const numbers = (name: string, value: Value, cols: number): void =>
    graph.output(name, graph.cast(value, type), type, cols);
  if (kind === "regressor") {
    numbers("prediction", floor === undefined ? f : graph.op("Max", [f, floor]), 1);
    return;
  }
  const z = onnx?.classSigmoids
    ? classLogOdds(graph, f, onnx.classSigmoids)
    : machines[0].sigmoid
      ? logOdds(graph, f, machines)
      : undefined;
  const probabilities = z && (kind === "multi-label" ? logistic(graph, z) : classProbabilities(graph, z, outline));
  if (kind === "multi-label")
    graph.output(
      "label",
      graph.cast(graph.op("Greater", [z && !byDecision ? z : f, 0]), "int64"),
      "int64",
      classes.length,
    );
  else if (kind === "one-class") {
    const bound = libsvm ? 0 : BELOW_ZERO - BOUNDARY_ROUNDING * Math.abs(machines[0].intercept);
    writeLabel(graph, placeOf(graph, graph.op("Greater", [f, bound])), [-1, 1]);
  } else writeLabel(graph, ...winners(graph, f, probabilities, outline));
  if (probabilities) numbers("probabilities", probabilities, classes.length);
  numbers("scores", f, machines.length);
}

function logOdds(graph: Graph, f: Value, machines: readonly Machine[]): Value {
  const slopes = machines.map(({ sigmoid }) => sigmoid?.slope ?? 0);
  const offsets = machines.map(({ sigmoid }) => sigmoid?.offset ?? 0);
  return graph.op("Add", [graph.op("Mul", [f, graph.vector(slopes, "slopes")]), graph.vector(offsets, "offsets")]);
}

/** Each class's sigmoid takes its votes, plus the sum of its decisions squeezed into (−1/3, 1/3). */
function classLogOdds(graph: Graph, f: Value, sigmoids: readonly Sigmoid[]): Value {
  const totals = graph.product(f, pairSigns(graph, sigmoids.length));
  const confidence = graph.op("Div", [totals, graph.op("Mul", [graph.op("Add", [graph.op("Abs", [totals]), 1]), 3])]);
  const scores = graph.op("Add", [votes(graph, f, sigmoids.length, undefined), confidence]);
  const slopes = graph.vector(sigmoids.map(({ slope }) => slope));
  return graph.op("Add", [graph.op("Mul", [scores, slopes]), graph.vector(sigmoids.map(({ offset }) => offset))]);
}

/** The classes' places in the order that breaks ties, if LIBSVM's rules hold. */
function libsvmOrder({ classes = [], libsvm, onnx }: Outline): number[] | undefined {
  return onnx?.byVotes ? Array.from(range(classes.length)) : libsvm?.labels.map((label) => classes.indexOf(label));
}

function classProbabilities(graph: Graph, z: Value, outline: Outline): Value {
  const { classes = [], isLinear, onnx } = outline;
  if (classes.length === 2 && !onnx?.byVotes) return twoProbabilities(graph, logistic(graph, z));
  if (isLinear || onnx?.classSigmoids) return restProbabilities(graph, z);
  const later = logistic(graph, z);
  const order = libsvmOrder(outline);
  return order ? coupleInOrder(graph, later, order) : couple(graph, later, classes.length);
}

/** Each row's place in the list of labels that comes with it. */
function winners(
  graph: Graph,
  f: Value,
  probabilities: Value | undefined,
  outline: Outline,
): [Value, readonly Label[]] {
  const { classes = [], threshold, isLinear, onnx, byDecision } = outline;
  if (threshold) {
    const bound = threshold.positive === classes[1] ? BELOW_ZERO : 0;
    return [placeOf(graph, graph.op("Greater", [graph.op("Sub", [f, threshold.decision]), bound])), classes];
  }
  const order = libsvmOrder(outline);
  const raw = (): Value => (isLinear && classes.length > 2 ? f : votes(graph, f, classes.length, order));
  const scores = probabilities && !onnx?.byVotes && !byDecision ? probabilities : raw();
  const ordered = order ? graph.op("Gather", [scores, graph.ints(order)], { axis: 1 }) : scores;
  return [graph.op("ArgMax", [ordered], { axis: 1, keepdims: 0 }), order?.map((place) => classes[place]) ?? classes];
}

/** A class starts with the vote of each pair in which it is first, and loses it to the later class if f > 0. */
function votes(graph: Graph, f: Value, classes: number, order: readonly number[] | undefined): Value {
  const signs = pairSigns(graph, classes);
  const boundOf = (pair: number): number => {
    const [first, second] = pairAt(pair, classes);
    return order && order.indexOf(second) > order.indexOf(first) ? BELOW_ZERO : 0;
  };
  const bounds = order ? graph.vector(Array.from(range(pairCount(classes)), boundOf)) : 0;
  const isLater = graph.cast(graph.op("Greater", [f, bounds]), "float64");
  const start = graph.vector(range(classes).map((place) => classes - 1 - place));
  return graph.op("Add", [graph.product(isLater, signs), start]);
}

/** A row for each class and a column for each pair, with −1 for the pair's first class and 1 for the later. */
function pairSigns(graph: Graph, classes: number): Value {
  const pairs = pairCount(classes);
  checkSize("votes", classes, pairs);
  const signs: Entries = { rows: classes, cols: pairs, positions: [], values: [] };
  for (let pair = 0; pair < pairs; pair++) {
    signs.positions.push(...pairAt(pair, classes).map((place) => place * pairs + pair));
    signs.values.push(-1, 1);
  }
  return graph.matrix(signs);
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
