// A file that `toOnnx` wrote has the model's outline in its metadata, and its arrays among the graph's constants.

import { CsrMatrix, DenseMatrix, forEachRow, type Matrix, SvmError } from "@svm/linalg";
import { damaged } from "../file/errors.js";
import type { GraphProto } from "../file/messages.js";
import { checksum, type Outline, PREFIX } from "../file/saved.js";
import { numbersOf } from "../file/tensors.js";
import { type Parts, termsOf } from "./assemble.js";

export function readOwnFile(graph: GraphProto, text: string, savedChecksum: string | undefined): Parts {
  if (checksum(graph, text) !== savedChecksum) {
    const finding = "The ONNX file is damaged, or another tool has changed its graph since toOnnx wrote it";
    throw new SvmError("INVALID_MODEL", `${finding}. Open the file as it was written, or write it again.`);
  }
  const outline: Outline = JSON.parse(text);
  const tensors = new Map(graph.initializer?.map((tensor) => [tensor.name, tensor]));
  const has = (name: string): boolean => tensors.has(PREFIX + name);
  const numbers = (name: string): number[] => {
    const tensor = tensors.get(PREFIX + name);
    if (!tensor) throw damaged(`it lacks the model's ${name}`);
    return numbersOf(tensor);
  };
  const matrix = (name: string, rows: number, cols: number): Matrix =>
    has(`${name}.positions`)
      ? sparseMatrix(rows, cols, numbers(`${name}.positions`), numbers(name))
      : new DenseMatrix(rows, cols, numbers(name));

  const [slopes, offsets] = has("slopes") ? [numbers("slopes"), numbers("offsets")] : [];
  const machines = numbers("intercepts").map((intercept, k) => ({
    intercept,
    sigmoid: slopes && offsets ? { slope: slopes[k], offset: offsets[k] } : null,
  }));
  if (has("weights")) return { outline, machines, vectors: matrix("weights", machines.length, outline.columns) };
  const vectors = matrix("vectors", outline.vectorCount ?? 0, outline.columns);
  const duals: Parts["machines"][number][] = [];
  forEachRow(matrix("coefficients", machines.length, vectors.rows), (k, indices, values) => {
    duals.push({ ...machines[k], ...termsOf(indices, values, machines.length === 1 ? vectors.rows : undefined) });
  });
  return { outline, machines: duals, vectors };
}

function sparseMatrix(rows: number, cols: number, positions: readonly number[], values: readonly number[]): Matrix {
  const indptr = new Int32Array(rows + 1);
  for (const position of positions) indptr[Math.floor(position / cols) + 1]++;
  for (let row = 0; row < rows; row++) indptr[row + 1] += indptr[row];
  const indices = positions.map((position) => position % cols);
  return new CsrMatrix(rows, cols, indptr, indices, values);
}
