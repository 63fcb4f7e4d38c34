import { gramMatrix } from "@svm/kernels";
import { expect, test } from "vitest";
import { expectRefusal } from "../../../test-support/checks.js";
import { loadModel, Nystroem, SVC } from "../src/index.js";

const X = [[0], [1], [2], [3]];
const y = [0, 0, 1, 1];
const nested = (depth, wrap) => Array.from({ length: depth }).reduce(wrap, { type: "linear" });
const sumOf = (part) => ({ type: "sum", kernels: [part] });
const cyclic = { type: "product", kernels: [] };
cyclic.kernels.push(cyclic);

test.each([
  ["is 100,000 deep", () => nested(100_000, sumOf)],
  ["contains itself", () => cyclic],
  ["doubles 60 times", () => nested(60, (part) => ({ type: "sum", kernels: [part, part] }))],
  ["has a deep array for its type", () => ({ type: nested(100_000, (part) => [part]) })],
])("a kernel that %s is refused on every way in", (_name, make) => {
  const kernel = make();
  const cause = /64 parts|nested over 200 deep|an array of 1 value/;
  for (const use of [() => new SVC({ kernel }), () => new Nystroem({ kernel }), () => gramMatrix(X, { kernel })])
    expectRefusal(use, "INVALID_OPTION", cause);
  expectRefusal(() => loadModel({ ...new SVC().fit(X, y).toJSON(), kernel }), "INVALID_MODEL", cause);
});

test("the deepest kernel that is allowed fits, saves and loads", () => {
  const model = new SVC({ kernel: nested(63, sumOf) }).fit(X, y);
  expect(loadModel(JSON.stringify(model)).predict(X)).toEqual(y);
});
