import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { CsrMatrix, decisionFunction, fitCoordinateDescent } from "../src/index.js";

const hyperplane = { weights: [2, -1], intercept: 0.5 };

test("it takes a solver's result as it is", () => {
  const solution = fitCoordinateDescent([[0], [1], [3], [4]], [-1, -1, 1, 1], { tol: 1e-9 });
  expectClose(decisionFunction([[1], [2], [5]], solution), [-1, 0, 3], 1e-6);
});

test("sparse rows may be narrower or wider than the weights", () => {
  expect([...decisionFunction([[3, 4]], hyperplane)]).toEqual([2.5]);
  expect([...decisionFunction(new CsrMatrix(2, 1, [0, 1, 1], [0], [3]), hyperplane)]).toEqual([6.5, 0.5]);
  expect([...decisionFunction(new CsrMatrix(1, 9, [0, 2], [1, 8], [4, 7]), { weights: [2, -1] })]).toEqual([-4]);
  expect(decisionFunction([], hyperplane)).toHaveLength(0);
});

test("bad input is refused", () => {
  expectRefusal(() => decisionFunction([[1, 2, 3]], hyperplane), "SHAPE_MISMATCH", /3 columns.*2 weights/);
  expectRefusal(() => decisionFunction([[1, NaN]], hyperplane), "INVALID_DATA", /row 0, column 1/);
  expectRefusal(() => decisionFunction([[1, 2]], undefined), "INVALID_DATA", /weights must be an array/);
  expectRefusal(() => decisionFunction([[1, 2]], { ...hyperplane, intercept: NaN }), "INVALID_OPTION", /intercept/);
  expectRefusal(() => decisionFunction([[1e308, 0]], hyperplane), "NUMERIC_OVERFLOW", /row 0/);
});
