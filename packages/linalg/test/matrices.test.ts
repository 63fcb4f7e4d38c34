import { expect, test } from "vitest";
import { expectRefusal } from "../../../test-support/checks.js";
import { CsrMatrix, DenseMatrix, Random, toMatrix } from "../src/index.js";
import { ColumnIndex, checkOptions, POSITIVE } from "../src/internal.js";

test("rows may be arrays or typed arrays", () => {
  expect(toMatrix([[1, 2], Float32Array.of(3, 4)]).toRows()).toEqual([
    [1, 2],
    [3, 4],
  ]);
});

test("a matrix that lost its class on the way to a worker is taken", () => {
  for (const matrix of [new DenseMatrix(1, 2, [0, 5]), new CsrMatrix(1, 2, [0, 1], [1], [5])]) {
    expect(toMatrix(structuredClone(matrix))).toStrictEqual(matrix);
  }
});

test("unsorted sparse rows are sorted in a copy", () => {
  const [indices, values] = [Int32Array.of(2, 0, 1), Float64Array.of(7, 8, 9)];
  const matrix = new CsrMatrix(2, 3, [0, 2, 3], indices, values);
  expect([...matrix.indices]).toEqual([0, 2, 1]);
  expect(matrix.selectRows([1, 0]).toRows()).toEqual([
    [0, 9, 0],
    [8, 0, 7],
  ]);
  expect([...indices, ...values]).toEqual([2, 0, 1, 7, 8, 9]);
});

test.each([
  [() => toMatrix([[1], [null]]), "INVALID_DATA", /row 1, column 0.*null/],
  [() => toMatrix([["1"]]), "INVALID_DATA", /row 0, column 0.*"1"/],
  [() => toMatrix([[1, Infinity]]), "INVALID_DATA", /column 1.*Infinity/],
  [() => toMatrix([[1, 2], [3]]), "SHAPE_MISMATCH", /row 1 has 1 value, expected 2/],
  [() => toMatrix([1, 2]), "INVALID_DATA", /\[\[1, 2\]\]/],
  [() => toMatrix(null), "INVALID_DATA", /array of rows/],
  [() => toMatrix(new DenseMatrix(2, 2, [1, 2, 3, Number.NaN])), "INVALID_DATA", /row 1, column 1.*NaN/],
  [() => toMatrix(new CsrMatrix(3, 9, [0, 0, 0, 1], [7], [Number.NaN])), "INVALID_DATA", /row 2, column 7/],
  [() => new DenseMatrix(1, 2, [1, null]), "INVALID_DATA", /column 1.*null/],
  [() => new DenseMatrix(2, 2, [1]), "SHAPE_MISMATCH", /expected 4/],
  [() => new DenseMatrix(-1, 2, []), "INVALID_DATA", /rows/],
  [() => new CsrMatrix(1, 2, [0, 1], [2], [1]), "INVALID_DATA", /column 2, outside/],
  [() => new CsrMatrix(1, 2, [0, 1], [0.5], [1]), "INVALID_DATA", /whole number/],
  [() => new CsrMatrix(1, 2, [0, 2], [1, 1], [1, 1]), "INVALID_DATA", /column 1 twice/],
  [() => new CsrMatrix(2, 2, [0, 2, 1], [1], [1]), "INVALID_DATA", /never decrease/],
  [() => new CsrMatrix(1000, 1e9, new Int32Array(1001), [], []).toDense(), "TOO_LARGE", /1000×1000000000/],
])("bad input is refused: %#", (call, code, pattern) => {
  expectRefusal(call, code, pattern);
});

test("a column index works among a billion columns", () => {
  const index = ColumnIndex.of(new CsrMatrix(2, 1e9, [0, 2, 4], [5, 999999999, 5, 70], [1, 1, 1, 0]));
  expect([5, 999999999, 70, 0].map((column) => index.positionOf(column))).toEqual([0, 1, -1, -1]);
});

test.each([
  ["gama", "gamma"],
  ["c", "C"],
  ["cost", "C"],
  ["max_iter", "maxIterations"],
])("%s suggests %s", (given, meant) => {
  const rules = { C: POSITIVE, gamma: POSITIVE, maxIterations: POSITIVE };
  expectRefusal(() => checkOptions("SVC", { [given]: 1 }, rules), "UNKNOWN_OPTION", `Did you mean "${meant}"`);
});

test("random numbers follow their seed, and have the right moments", () => {
  const draw = (seed) => {
    const random = new Random(seed);
    return Array.from({ length: 20000 }, () => random.normal());
  };
  expect(draw(1)).toEqual(draw(1));
  expect(draw(1)[0]).not.toBe(draw(2 ** 32 + 1)[0]);
  expect(draw(1).reduce((sum, value) => sum + value) / 20000).toBeCloseTo(0, 1);
  expect(draw(1).reduce((sum, value) => sum + value * value) / 20000).toBeCloseTo(1, 1);
  const shuffled = new Random(3).shuffle([0, 1, 2, 3, 4, 5, 6, 7]);
  expect(shuffled).not.toEqual(shuffled.toSorted());
  expect(shuffled.toSorted()).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
});
