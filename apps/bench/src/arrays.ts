// Rows on disk as raw arrays, which every runner reads in an instant.

import { closeSync, fstatSync, openSync, readSync, writeFileSync } from "node:fs";
import { CsrMatrix } from "@svm/core";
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
