// Rows on disk as raw arrays, which every runner reads in an instant.

import { closeSync, fstatSync, openSync, readFileSync, readSync, writeFileSync } from "node:fs";
import { CsrMatrix, DenseMatrix } from "@svm/core";
import type { Problem } from "./trial.js";

export interface Labelled {
  readonly X: CsrMatrix;
  readonly y: ArrayLike<number>;
}

export type Part = "train" | "test";

export function writePart(folder: string, part: Part, { X: { indptr, indices, values }, y }: Labelled): void {
  for (const [name, array] of Object.entries({ indptr, indices, values, y: Float64Array.from(y) }))
    writeFileSync(`${folder}/${part}.${name}`, array);
}

export function readPart({ folder, cols }: Problem, part: Part): Labelled {
  const bytesOf = (name: string): ArrayBuffer => {
    const file = openSync(`${folder}/${part}.${name}`, "r");
    const bytes = new Uint8Array(fstatSync(file).size);
    for (let at = 0; at < bytes.length; ) at += readSync(file, bytes, at, Math.min(bytes.length - at, 2 ** 30), at);
    closeSync(file);
    return bytes.buffer;
  };
  const [indptr, indices] = ["indptr", "indices"].map((name) => new Int32Array(bytesOf(name)));
  const [values, y] = ["values", "y"].map((name) => new Float64Array(bytesOf(name)));
  return { X: new CsrMatrix(y.length, cols, indptr, indices, values), y };
}

/** A row at a time, so that the process's peak memory has no sparse copy in it. */
export function readDensePart({ folder, cols }: Problem, part: Part): { X: DenseMatrix; y: ArrayLike<number> } {
  const bytesOf = (name: string): ArrayBuffer => new Uint8Array(readFileSync(`${folder}/${part}.${name}`)).buffer;
  const [indptr, y] = [new Int32Array(bytesOf("indptr")), new Float64Array(bytesOf("y"))];
  const files = ["indices", "values"].map((name) => openSync(`${folder}/${part}.${name}`, "r"));
  const [indices, values, data] = [new Int32Array(cols), new Float64Array(cols), new Float64Array(y.length * cols)];
  for (let row = 0; row < y.length; row++) {
    const length = indptr[row + 1] - indptr[row];
    readSync(files[0], indices, 0, 4 * length, null);
    readSync(files[1], values, 0, 8 * length, null);
    for (let k = 0; k < length; k++) data[row * cols + indices[k]] = values[k];
  }
  for (const file of files) closeSync(file);
  return { X: new DenseMatrix(y.length, cols, data), y };
}
