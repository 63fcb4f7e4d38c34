import { remedy } from "@svm/linalg";
import { cannotWrite } from "../file/errors.js";
import type { Kernel } from "../file/saved.js";
import type { Graph, Value } from "./graph.js";

interface Operands {
  readonly X: Value;
  readonly vectors: Value;
  readonly columns: number;
  /** The vectors' squared radius times the length of a machine's coefficients. γε times this reaches a decision. */
  readonly cancellation: number;
}

/** The most rounding in a decision that the quick way to distances may add. */
const ROUNDING = 1e-8;

export function checkKernel({ type }: Kernel): void {
  if (type !== "function" && type !== "precomputed") return;
  const what = type === "function" ? "its kernel, which is a function" : "its precomputed kernel";
  throw cannotWrite(what, remedy("Fit with a built-in kernel", "kernel"));
}

/** The kernel's value for each row and each vector. */
export function writeKernel(graph: Graph, kernel: Kernel, operands: Operands): Value {
  const dots = (): Value => graph.product(operands.X, operands.vectors);
  const affine = (gamma: number, coef0: number): Value => graph.op("Add", [graph.op("Mul", [dots(), gamma]), coef0]);
  const decay = (gamma: number, distances: Value): Value => graph.op("Exp", [graph.op("Mul", [distances, -gamma])]);
  const squares = (): Value => sumOverColumns(graph, operands, (gaps) => graph.op("Mul", [gaps, gaps]));
  switch (kernel.type) {
    case "poly":
      return graph.op("Pow", [affine(kernel.gamma, kernel.coef0), kernel.degree]);
    case "sigmoid":
      return graph.op("Tanh", [affine(kernel.gamma, kernel.coef0)]);
    case "rbf": {
      const wouldCancel = Number.EPSILON * kernel.gamma * operands.cancellation > ROUNDING;
      return decay(kernel.gamma, wouldCancel ? squares() : squaresFromProducts(graph, operands));
    }
    case "exponential":
      // The root would magnify the rounding of a distance near 0.
      return decay(kernel.gamma, graph.op("Sqrt", [squares()]));
    case "laplacian":
      return decay(
        kernel.gamma,
        sumOverColumns(graph, operands, (gaps) => graph.op("Abs", [gaps])),
      );
    case "sum":
      return kernel.kernels
        .map((part, k) => graph.op("Mul", [writeKernel(graph, part, operands), kernel.weights?.[k] ?? 1]))
        .reduce((total, part) => graph.op("Add", [total, part]));
    case "product":
      return kernel.kernels
        .map((part) => writeKernel(graph, part, operands))
        .reduce((total, part) => graph.op("Mul", [total, part]));
    default:
      return dots();
  }
}

/** ‖x − v‖² = ‖x‖² + ‖v‖² − 2x·v, about the vectors' mean so that little cancels. */
function squaresFromProducts(graph: Graph, { X, vectors }: Operands): Value {
  const mean = graph.op("ReduceMean", [vectors], { axes: [0] });
  const [x, v] = [X, vectors].map((rows) => graph.op("Sub", [rows, mean]));
  const [xx, vv] = [x, v].map((rows) => graph.sum(graph.op("Mul", [rows, rows]), 1));
  const cross = graph.product(graph.op("Mul", [x, -2]), v);
  return graph.op("Add", [graph.op("Add", [cross, xx]), graph.op("Transpose", [vv])]);
}

/** Σⱼ term(xⱼ − vⱼ), a column at a time: all at once would need rows × vectors × columns values. */
function sumOverColumns(graph: Graph, { X, vectors, columns }: Operands, term: (gaps: Value) => Value): Value {
  const byColumn = graph.op("Transpose", [vectors]);
  const termAt = (column: Value): Value =>
    term(graph.op("Sub", [graph.op("Gather", [X, column], { axis: 1 }), graph.op("Gather", [byColumn, column])]));
  return graph.loop(columns - 1, termAt(graph.ints([columns - 1])), (total, column) => ({
    next: graph.op("Add", [total, termAt(column)]),
  }));
}
