// The benchmark in a browser's worker. It fetches the arrays from the server that it came from.

import { CsrMatrix } from "@svm/core";
import type { Problem } from "../trial.js";
import { fitAndPredict } from "./measure.js";

async function fetchPart({ cols }: Problem, part: string): Promise<{ X: CsrMatrix; y: Float64Array }> {
  const names = ["indptr", "indices", "values", "y"];
  const [indptr, indices, values, y] = await Promise.all(
    names.map(async (name) => (await fetch(`${part}.${name}`)).arrayBuffer()),
  );
  const X = new CsrMatrix(
    y.byteLength / 8,
    cols,
    new Int32Array(indptr),
    new Int32Array(indices),
    new Float64Array(values),
  );
  return { X, y: new Float64Array(y) };
}

self.onmessage = async ({ data: problem }: MessageEvent<Problem>): Promise<void> =>
  self.postMessage(
    await fitAndPredict(problem, await fetchPart(problem, "train"), await fetchPart(problem, "test"), "fitAsync"),
  );
