// The same sums as in @svm/model's probability/coupling.ts and multiclass/rest.ts, for a batch of rows.

import { range } from "@svm/linalg";
import type { Graph, Value } from "./graph.js";

const LEAST = 1e-7;

/** Not ONNX's Sigmoid, which runtimes approximate. */
export function logistic(graph: Graph, z: Value): Value {
  return graph.op("Div", [1, graph.op("Add", [graph.op("Exp", [graph.op("Neg", [z])]), 1])]);
}

/** Each class's chance against the rest, scaled to add up to 1. It works in logarithms, since all may be tiny. */
export function restProbabilities(graph: Graph, z: Value): Value {
  const tail = graph.op("Exp", [graph.op("Neg", [graph.op("Abs", [z])])]);
  const logs = graph.op("Sub", [graph.op("Min", [z, 0]), graph.op("Log", [graph.op("Add", [tail, 1])])]);
  return normalised(graph, graph.op("Exp", [graph.op("Sub", [logs, graph.op("ReduceMax", [logs], { axes: [1] })])]));
}

export function twoProbabilities(graph: Graph, later: Value): Value {
  return graph.op("Concat", [graph.op("Sub", [1, later]), later], { axis: 1 });
}

/** Solves (Q + 11ᵀ)p = 1 by Gauss-Jordan elimination, since ONNX has no solver. */
export function couple(graph: Graph, later: Value, classes: number): Value {
  const identity = identityOf(graph, classes);
  const Q = couplingMatrix(graph, later, classes, identity);
  const augmented = graph.op("Add", [graph.op("Pad", [Q, graph.ints([0, 0, 0, 0, 0, 1])]), 1]);
  const solved = graph.loop(classes, augmented, (A, i) => {
    const row = graph.op("Gather", [A, i], { axis: 1 });
    const scaled = graph.op("Div", [row, graph.op("Gather", [row, i], { axis: 2 })]);
    const factors = graph.op("Sub", [
      graph.op("Gather", [A, i], { axis: 2 }),
      graph.op("Gather", [identity, i], { axis: 1 }),
    ]);
    return { next: graph.op("Sub", [A, graph.op("Mul", [factors, scaled])]) };
  });
  const p = graph.op("Gather", [solved, graph.constant("int64", [], [classes])], { axis: 2 });
  return normalised(graph, graph.op("Max", [p, 0]));
}

/** LIBSVM's iteration. Each row stops where LIBSVM would stop it, by taking steps of 0 from then on. */
export function coupleInOrder(graph: Graph, later: Value, order: readonly number[]): Value {
  const classes = order.length;
  const identity = identityOf(graph, classes);
  const Q = couplingMatrix(graph, later, classes, identity);
  const diagonal = graph.sum(graph.op("Mul", [Q, identity]), 2);
  const start = graph.op("Expand", [1 / classes, graph.op("Shape", [diagonal])]);
  const residuals = (p: Value): Value => {
    const Qp = graph.op("MatMul", [Q, p]);
    return graph.op("Sub", [graph.sum(graph.op("Mul", [p, Qp]), 1), Qp]);
  };
  const swept = graph.loop(Math.max(100, classes), start, (before) => {
    const worst = graph.op("ReduceMax", [graph.op("Abs", [residuals(before)])], { axes: [1] });
    const isOpen = graph.cast(graph.op("Not", [graph.op("Less", [worst, 0.005 / classes])]), "float64");
    const next = graph.loop(classes, before, (p, turn) => {
      const i = graph.op("Gather", [graph.ints(order), turn]);
      const steps = graph.op("Div", [residuals(p), diagonal]);
      const step = graph.op("Mul", [graph.op("Gather", [steps, i], { axis: 1 }), isOpen]);
      const moved = graph.op("Add", [p, graph.op("Mul", [step, graph.op("Gather", [identity, i], { axis: 1 })])]);
      return { next: graph.op("Div", [moved, graph.op("Add", [step, 1])]) };
    });
    return { next, goesOn: graph.op("Greater", [graph.op("ReduceSum", [isOpen], { keepdims: 0 }), 0]) };
  });
  return graph.op("Flatten", [swept]);
}

function normalised(graph: Graph, p: Value): Value {
  return graph.op("Div", [p, graph.sum(p, 1)]);
}

function identityOf(graph: Graph, size: number): Value {
  const positions = Array.from(range(size), (k) => k * (size + 1));
  return graph.matrix({ rows: size, cols: size, positions, values: positions.map(() => 1) });
}

/** With Rᵢⱼ the chance of class j against class i: Qᵢᵢ = Σⱼ Rᵢⱼ², and Qᵢⱼ = −RᵢⱼRⱼᵢ. */
function couplingMatrix(graph: Graph, later: Value, classes: number, identity: Value): Value {
  const pairs = (classes * (classes - 1)) / 2;
  const places = new Int32Array(classes * classes);
  for (let i = 0, pair = 0; i < classes; i++)
    for (let j = i + 1; j < classes; j++, pair++)
      [places[i * classes + j], places[j * classes + i]] = [pairs + pair, pair];
  const chances = twoProbabilities(graph, graph.op("Min", [graph.op("Max", [later, LEAST]), 1 - LEAST]));
  const gathered = graph.op("Gather", [chances, graph.constant("int32", [classes, classes], places)], { axis: 1 });
  const R = graph.op("Mul", [gathered, graph.op("Sub", [1, identity])]);
  const squares = graph.op("Mul", [graph.sum(graph.op("Mul", [R, R]), 2), identity]);
  return graph.op("Sub", [squares, graph.op("Mul", [R, graph.op("Transpose", [R], { perm: [0, 2, 1] })])]);
}
