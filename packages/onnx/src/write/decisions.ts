// Every machine's decision for each row: f = K(X, vectors) × coefficientsᵀ + intercepts, or X × weightsᵀ + intercepts.

import { dot, forEachRow, type Matrix } from "@svm/linalg";
import type { AnyModel, Machine } from "@svm/model";
import { featuresOf } from "@svm/model";
import type { Outline } from "../file/saved.js";
import type { Entries } from "../file/tensors.js";
import { checkSize, type Graph, type Value } from "./graph.js";
import { writeKernel } from "./kernel.js";

type Row = Iterable<readonly [column: number, value: number]>;

export function writeDecisions(
  graph: Graph,
  X: Value,
  model: AnyModel,
  { kernel, columns }: Outline,
  machines: readonly Machine[],
): Value {
  const intercepts = machines.map(({ intercept }) => intercept);
  const plusIntercepts = (sums: Value): Value => graph.op("Add", [sums, graph.vector(intercepts, "intercepts")]);
  if (kernel.type === "linear") {
    const { weights } = featuresOf(model);
    const rowOf = (machine: number): Row => (model.kernel.type === "linear" ? weights(machine) : []);
    return plusIntercepts(
      graph.product(X, graph.matrix(entriesOf("weights", machines.length, columns, rowOf), "weights")),
    );
  }
  const vectors = model.supportVectors;
  const coefficients = entriesOf("coefficients", machines.length, vectors.rows, (machine) =>
    Array.from(machines[machine].support, (vector, k) => [vector, machines[machine].coef[k]] as const),
  );
  const gain = machines.reduce((most, { coef }) => Math.max(most, Math.sqrt(dot(coef, coef))), 0);
  const stored = graph.matrix(matrixEntries(vectors), "vectors");
  const values = writeKernel(graph, kernel, {
    X,
    vectors: stored,
    columns,
    cancellation: gain * radiusSquared(vectors),
  });
  return plusIntercepts(graph.product(values, graph.matrix(coefficients, "coefficients")));
}

/** The greatest squared distance of a row from the rows' mean. */
function radiusSquared(rows: Matrix): number {
  const mean = new Array<number>(rows.cols).fill(0);
  forEachRow(rows, (_, columns, values) => {
    for (let k = 0; k < values.length; k++) mean[columns[k]] += values[k] / rows.rows;
  });
  const ofZero = dot(mean, mean);
  let most = 0;
  forEachRow(rows, (_, columns, values) => {
    // The last term bounds this sum's own rounding.
    const distance = values.reduce((total, x, k) => total + x * (x - 2 * mean[columns[k]]), ofZero) + 1e-15 * ofZero;
    most = Math.max(most, distance);
  });
  return most;
}

function entriesOf(what: string, rows: number, cols: number, rowOf: (row: number) => Row): Entries {
  checkSize(what, rows, cols);
  const entries: Entries = { rows, cols, positions: [], values: [] };
  for (let row = 0; row < rows; row++) for (const [column, value] of rowOf(row)) add(entries, row, column, value);
  return entries;
}

function matrixEntries(matrix: Matrix): Entries {
  const entries = entriesOf("support vectors", matrix.rows, matrix.cols, () => []);
  forEachRow(matrix, (row, columns, values) => {
    for (let k = 0; k < values.length; k++) add(entries, row, columns[k], values[k]);
  });
  return entries;
}

function add({ cols, positions, values }: Entries, row: number, column: number, value: number): void {
  if (value === 0) return;
  positions.push(row * cols + column);
  values.push(value);
}
