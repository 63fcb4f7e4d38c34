import { spawnSync } from "node:child_process";
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { loadModel, SVC, toBytes } from "../src/index.js";

function inHeap(megabytes, body) {
  const program = `import * as svm from ${JSON.stringify(new URL("../dist/index.js", import.meta.url).href)};\n${body}`;
  const flags = [`--max-old-space-size=${megabytes}`, "--input-type=module", "-e", program];
  const { status, stdout, stderr } = spawnSync(process.execPath, flags, { encoding: "utf8" });
  expect([status, stderr]).toEqual([0, ""]);
  return JSON.parse(stdout);
}

test("a model of very many machines is saved by field, and opens whole", () => {
  const random = new Random(1);
  const X = Array.from({ length: 300 }, () => [random.normal(), random.normal()]);
  const y = X.map((_, row) => row % 150);
  const model = new SVC({ probability: true }).fit(X, y);
  const text = JSON.stringify(model);
  expect(JSON.parse(text).machines.indptr).toHaveLength((150 * 149) / 2 + 1);
  for (const saved of [text, toBytes(model)]) {
    const loaded = loadModel(saved);
    expect(loaded.pairwiseDecisions(X.slice(0, 2))).toEqual(model.pairwiseDecisions(X.slice(0, 2)));
    expect(loaded.state.machines.at(7000)).toEqual(model.state.machines.at(7000));
    expect(JSON.stringify(loaded)).toBe(text);
  }
});

// A quarter of the machines of 1,000 classes, in a quarter of 512 MB and what Node needs for itself.
test("a model that the heap could hold while it was fitted can be saved and opened in that heap", () => {
  const body = `const X = Array.from({ length: 1500 }, (_, k) => [Math.sin(k), Math.cos(3 * k), Math.sin(7 * k)]);
    const model = new svm.SVC().fit(X, X.map((_, k) => k % 500));
    const saves = [() => Buffer.from(JSON.stringify(model)), () => svm.toBytes(model)];
    const answer = (fitted) => String(fitted.predict(X.slice(0, 3)));
    console.log(JSON.stringify(saves.map((save) => answer(svm.loadModel(save())) === answer(model))));`;
  expect(inHeap(140, body)).toEqual([true, true]);
});

test("JSON that the heap cannot hold is refused, and bytes still save the model", () => {
  const body = `const values = new Float64Array(4e6).map((_, k) => Math.sin(k * k));
    const model = new svm.SVC().fit(new svm.DenseMatrix(100, 4e4, values), Array.from({ length: 100 }, (_, k) => k % 2));
    try { JSON.stringify(model); } catch ({ code }) { console.log(JSON.stringify([code, svm.supportCount(svm.loadModel(svm.toBytes(model)))])); }`;
  expect(inHeap(100, body)).toEqual(["TOO_LARGE", 100]);
});
