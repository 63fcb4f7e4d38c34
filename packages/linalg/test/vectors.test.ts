import { expect, test } from "vitest";
import { expectRefusal } from "../../../test-support/checks.js";
import * as linalg from "../src/index.js";

const values = Float64Array.of(3, 0, -4);

test("reductions", () => {
  const { dot, sum, largestMagnitude, firstNonFinite } = linalg;
  expect([dot(values, [1, 5, 2]), sum(values), largestMagnitude(values), largestMagnitude([])]).toEqual([-5, -1, 4, 0]);
  expect([firstNonFinite(values), firstNonFinite(Float64Array.of(1, -Infinity, NaN))]).toEqual([-1, 1]);
});

test("maps and selections", () => {
  expect([...linalg.range(3)]).toEqual([0, 1, 2]);
  expect([...linalg.gather(values, [2, 2, 0])]).toEqual([-4, -4, 3]);
  expect([...linalg.nonZeros(values)]).toEqual([0, 2]);
  expect([...linalg.affine(values, 2, 1)]).toEqual([7, 1, -7]);
  expect([...linalg.affine(values, Infinity)]).toEqual([Infinity, 0, -Infinity]);
});

test("checked vectors are copies, and a bad entry is named", () => {
  expect(linalg.toVector("w", values, 3)).toEqual(values);
  expect(linalg.toVector("w", values)).not.toBe(values);
  expectRefusal(() => linalg.toVector("w", [1, "2"]), "INVALID_DATA", /w, index 1/);
  expectRefusal(() => linalg.toVector("w", values, 2), "SHAPE_MISMATCH", /length 3, expected 2/);
  expect([...linalg.toSampleWeights(undefined, 2)]).toEqual([1, 1]);
  expectRefusal(() => linalg.toSampleWeights(values, 3), "INVALID_DATA", /index 2: -4 is negative/);
});

test("forEachRow gives a sparse row's stored entries, and all of a dense row's", () => {
  const sparse = new linalg.CsrMatrix(2, 2, [0, 1, 2], [1, 0], [5, 7]);
  const visits = (matrix, rows) => {
    const seen = [];
    linalg.forEachRow(matrix, (row, columns, stored) => seen.push([row, [...columns], [...stored]]), rows);
    return seen;
  };
  expect(visits(sparse, Int32Array.of(1))).toEqual([[1, [0], [7]]]);
  expect(visits(linalg.toDense(sparse))[0]).toEqual([0, [0, 1], [0, 5]]);
  expect([...linalg.storedValues(sparse)]).toEqual([5, 7]);
});
