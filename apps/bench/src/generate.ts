import { affine, CsrMatrix, dot, Random, range } from "@svm/linalg";
import type { Labelled } from "./arrays.js";

export interface Shape {
  readonly rows: number;
  readonly cols: number;
  /** Stored values in a row. */
  readonly stored: number;
  /** 0 for a regression. */
  readonly classes: number;
}

/** Rows of length about 1. The target is a few waves along fixed directions, with noise. */
export function generate({ rows, cols, stored, classes }: Shape, seed: number): Labelled {
  const fixed = new Random(1);
  const directions = Array.from({ length: Math.max(classes, 1) }, () =>
    Float64Array.from({ length: cols }, () => fixed.normal()),
  );
  const random = new Random(seed);
  const indices = new Int32Array(rows * stored);
  const values = new Float64Array(indices.length);
  const y = new Float64Array(rows);
  const band = Math.floor(cols / stored);
  for (let row = 0; row < rows; row++) {
    const sums = directions.map(() => 0);
    for (let k = 0, at = row * stored; k < stored; k++, at++) {
      // One column from each band, the first ones most often, as with words.
      indices[at] = k * band + Math.floor(band * random.uniform() ** 4);
      values[at] = random.normal() / Math.sqrt(stored);
      for (const [j, direction] of directions.entries()) sums[j] += direction[indices[at]] * values[at];
    }
    const waves = sums.map((sum) => Math.sin(1.5 * sum) + 0.15 * random.normal());
    y[row] = classes === 0 ? waves[0] : waves.indexOf(Math.max(...waves));
  }
  const indptr = new Int32Array(rows + 1).map((_, row) => row * stored);
  return { X: new CsrMatrix(rows, cols, indptr, indices, values), y };
}

export function denseAsCsr(rows: number, cols: number, values: Float64Array): CsrMatrix {
  return new CsrMatrix(
    rows,
    cols,
    range(rows + 1).map((row) => row * cols),
    range(rows * cols).map((at) => at % cols),
    values,
  );
}

/** The classes take turns. Each is a cloud around a fixed centre, and the clouds overlap. */
export function generateClusters(rows: number, classes: number, seed: number): Labelled {
  const [cols, fixed, random] = [16, new Random(1), new Random(seed)];
  const centres = new Float64Array(classes * cols).map(() => fixed.normal());
  const values = new Float64Array(rows * cols).map(
    (_, at) => (centres[at % centres.length] + 0.6 * random.normal()) / 4,
  );
  return { X: denseAsCsr(rows, cols, values), y: range(rows).map((row) => row % classes) };
}

/** Normal columns, and two classes on either side of a noisy hyperplane. */
export function generateTall(rows: number, cols: number, seed: number): Labelled {
  const fixed = new Random(1);
  const random = new Random(seed);
  const direction = new Float64Array(cols).map(() => fixed.normal() / Math.sqrt(cols));
  const values = new Float64Array(rows * cols).map(() => random.normal());
  const y = range(rows).map((row) => +(dot(direction, values.subarray(row * cols)) + 0.5 * random.normal() > 0));
  return { X: denseAsCsr(rows, cols, values), y };
}

/** Like the embeddings of texts: rows of length 1, in a cone, that mix a few topics. Each class has a typical mix. */
export function generateEmbeddings(rows: number, cols: number, classes: number, seed: number): Labelled {
  const fixed = new Random(1);
  const random = new Random(seed);
  const normals = (length: number): Float64Array => new Float64Array(length).map(() => fixed.normal());
  const topics = 64;
  const centres = normals(classes * topics);
  const loadings = normals(cols * topics);
  const axis = normals(cols);
  const values = new Float64Array(rows * cols);
  const mix = new Float64Array(topics);
  for (let row = 0; row < rows; row++) {
    for (let k = 0; k < topics; k++) mix[k] = (0.4 * centres[(row % classes) * topics + k] + random.normal()) / 8;
    const own = values.subarray(row * cols, (row + 1) * cols);
    for (let j = 0; j < cols; j++) {
      own[j] = axis[j] + 0.5 * random.normal();
      for (let k = 0; k < topics; k++) own[j] += mix[k] * loadings[j * topics + k];
    }
    own.set(affine(own, 1 / Math.sqrt(dot(own, own))));
  }
  return { X: denseAsCsr(rows, cols, values), y: range(rows).map((row) => row % classes) };
}
