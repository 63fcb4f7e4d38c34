// The SVM and linear operators of ai.onnx.ml. They hold float32, and LIBSVM's layout of coefficients.

import { DenseMatrix, describe, range, sum } from "@svm/linalg";
import { compareCodePoints } from "@svm/linalg/internal";
import type { Label } from "@svm/metrics";
import { cannotRead, damaged } from "../file/errors.js";
import type { Kernel, Outline } from "../file/saved.js";
import { type Parts, termsOf } from "./assemble.js";
import type { Node, Wiring } from "./node.js";

export interface Estimator
  extends Pick<Parts, "machines">,
    Pick<Outline, "kind" | "classes" | "kernel" | "isLinear" | "onnx"> {
  readonly vectors: DenseMatrix;
}

const LINEAR = { kernel: { type: "linear" }, isLinear: true } as const;

export const READERS: Readonly<Record<string, (node: Node) => Estimator>> = {
  SVMClassifier: readSvmClassifier,
  SVMRegressor: readSvmRegressor,
  LinearClassifier: readLinearClassifier,
  LinearRegressor: readLinearRegressor,
};

/** Its decisions are positive for a pair's first class, and ours for the later one. */
function readSvmClassifier(node: Node): Estimator {
  const classes = classesOf(node);
  const { ints: sizes = [] } = node.attribute("vectors_per_class");
  if (sizes.length === 0) throw cannotRead("an SVMClassifier without support vectors");
  if (sizes.length !== classes.length || sizes.some((size) => size < 0))
    throw damaged("vectors_per_class does not count the vectors of each class");
  const vectors = rowsOf(node, "support_vectors", sum(sizes));
  const pairs = (classes.length * (classes.length - 1)) / 2;
  const coefficients = node.floats("coefficients", (classes.length - 1) * vectors.rows);
  const rho = node.floats("rho", pairs);
  const [probA, probB] =
    node.floats("prob_a").length > 0 ? [node.floats("prob_a", pairs), node.floats("prob_b", pairs)] : [];
  let next = 0;
  const members = sizes.map((size) => Array.from({ length: size }, () => next++));
  const machines: Estimator["machines"][number][] = [];
  for (let first = 0; first < classes.length; first++) {
    for (let second = first + 1; second < classes.length; second++) {
      // A vector has a row of coefficients for each class but its own.
      const support = [...members[first], ...members[second]];
      const values = support.map(
        (vector, k) => -coefficients[(k < sizes[first] ? second - 1 : first) * vectors.rows + vector],
      );
      const pair = machines.length;
      machines.push({
        ...termsOf(support, values, pairs === 1 ? vectors.rows : undefined),
        intercept: 0 - rho[pair],
        sigmoid: probA && probB ? { slope: 0 - probA[pair], offset: probB[pair] } : null,
      });
    }
  }
  const onnx = { byVotes: true };
  return { kind: "classifier", classes, kernel: kernelOf(node), isLinear: false, onnx, vectors, machines };
}

function readSvmRegressor(node: Node): Estimator {
  const { i: count = 0 } = node.attribute("n_supports");
  if (count <= 0) throw cannotRead("an SVMRegressor without support vectors");
  const vectors = rowsOf(node, "support_vectors", count);
  const terms = termsOf(range(count), node.floats("coefficients", count), count);
  const machines = [{ ...terms, intercept: node.floats("rho", 1)[0], sigmoid: null }];
  const kind = node.attribute("one_class").i ? "one-class" : "regressor";
  return { kind, kernel: kernelOf(node), isLinear: false, vectors, machines };
}

function readLinearClassifier(node: Node): Estimator {
  const classes = classesOf(node);
  const isSingle = classes.length === 2 && node.floats("intercepts").length === 1;
  const intercepts = node.floats("intercepts", isSingle ? 1 : classes.length);
  return linearClassifier(classes, rowsOf(node, "coefficients", intercepts.length), intercepts);
}

function linearClassifier(classes: readonly Label[], rows: DenseMatrix, intercepts: readonly number[]): Estimator {
  if (intercepts.length !== 2) return { kind: "classifier", classes, ...hyperplanes(rows, intercepts) };
  // Two classes have the scores −f and f.
  const weights = rows.row(1).map((weight, column) => (weight - rows.data[column]) / 2);
  const intercept = (intercepts[1] - intercepts[0]) / 2;
  return { kind: "classifier", classes, ...hyperplanes(new DenseMatrix(1, rows.cols, weights), [intercept]) };
}

function readLinearRegressor(node: Node): Estimator {
  const { i: targets = 1 } = node.attribute("targets");
  if (targets !== 1) throw cannotRead(`a regression with ${targets} targets`);
  const intercepts = node.floats("intercepts").length > 0 ? node.floats("intercepts", 1) : [0];
  return { kind: "regressor", ...hyperplanes(rowsOf(node, "coefficients", 1), intercepts) };
}

/** In float64, a linear model is Add(MatMul(X, weights), intercepts), with a column for each class or one for a regression. */
export function readAffine(wiring: Wiring, product: Node, addition: Node, classes?: readonly Label[]): Estimator {
  const weights = wiring.numbersAt(product.inputs[1]);
  const intercepts = wiring.numbersAt(addition.inputs[1]);
  if (!weights || !intercepts) throw cannotRead(`${(weights ? addition : product).title} without a constant`);
  const count = classes?.length ?? 1;
  const width = wiring.constants.get(product.inputs[1])?.dims?.[0] ?? 0;
  if (intercepts.length !== count || weights.length !== count * width || width === 0)
    throw classes
      ? damaged("its weights are not one column for each class")
      : cannotRead("a regression with several targets");
  const rows = new DenseMatrix(
    count,
    width,
    weights.map((_, at) => weights[(at % width) * count + Math.floor(at / width)]),
  );
  return classes
    ? linearClassifier(classes, rows, intercepts)
    : { kind: "regressor", ...hyperplanes(rows, intercepts) };
}

function hyperplanes(vectors: DenseMatrix, intercepts: readonly number[]): Omit<Estimator, "kind"> {
  return { ...LINEAR, vectors, machines: intercepts.map((intercept) => ({ intercept, sigmoid: null })) };
}

function rowsOf(node: Node, name: string, rows: number): DenseMatrix {
  const values = node.floats(name);
  if (values.length > 0 && values.length % rows === 0) return new DenseMatrix(rows, values.length / rows, values);
  throw damaged(`${node.type} has ${values.length} values in ${name}, for ${rows} rows`);
}

function classesOf(node: Node): readonly Label[] {
  return checkClasses(node.attribute("classlabels_strings").strings, node.attribute("classlabels_ints").ints);
}

export function checkClasses(strings: readonly string[] | undefined, ints: readonly number[] = []): readonly Label[] {
  if (!ints.every(Number.isSafeInteger)) throw cannotRead("a label too large for a JavaScript number");
  const isSorted = strings
    ? strings.every((label, k) => k === 0 || compareCodePoints(strings[k - 1], label) < 0)
    : ints.every((label, k) => k === 0 || ints[k - 1] < label);
  if (!isSorted) throw cannotRead("labels that are not in ascending order");
  if ((strings ?? ints).length < 2) throw damaged("it has fewer than two labels");
  return strings ?? ints;
}

function kernelOf(node: Node): Kernel {
  const { s: type = "LINEAR" } = node.attribute("kernel_type");
  if (type === "LINEAR") return { type: "linear" };
  const [gamma, coef0, degree] = node.floats("kernel_params", 3);
  if (type === "POLY") return { type: "poly", gamma, coef0, degree };
  if (type === "SIGMOID") return { type: "sigmoid", gamma, coef0 };
  if (type === "RBF") return { type: "rbf", gamma };
  throw cannotRead(`the kernel ${describe(type)}`);
}
