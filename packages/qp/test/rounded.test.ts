import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectClose } from "../../../test-support/checks.js";
import { randomClasses, textbookKernel } from "../../../test-support/samples.js";
import { solveQP } from "../src/index.js";

const toDecimals = (value) => Number(value.toFixed(10));

test.each([
  ["float32", Math.fround],
  ["ten decimals", toDecimals],
])("a singular P that was rounded to %s is still convex", (_, round) => {
  for (let seed = 0; seed < 20; seed++) {
    const { X, y: classes } = randomClasses(new Random(seed), 12 + 6 * seed, 1 + (seed % 4));
    const y = classes.map((label) => 2 * label - 1);
    const [exact, rounded] = [Number, round].map((entryOf) => {
      const P = X.map((a, i) => X.map((b, j) => entryOf(y[i] * y[j] * textbookKernel({ type: "linear" }, a, b))));
      return solveQP({ P, q: y.map(() => -1), A: [y], b: [0], lower: y.map(() => 0), upper: y.map(() => 10) });
    });
    expect([seed, exact.status, rounded.status]).toEqual([seed, "optimal", "optimal"]);
    expectClose(rounded.objective, exact.objective, 1e-4);
  }
});

test.each([
  [
    [
      [1, 1],
      [1, 0.999999],
    ],
  ],
  [
    [
      [1, 0],
      [0, -(2 ** -30)],
    ],
  ],
  [
    [
      [1, 0],
      [0, -1e-10],
    ],
  ],
  [
    [
      [1, Math.fround(1.00001)],
      [Math.fround(1.00001), 1],
    ],
  ],
])("no rounding explains %j", (P) => {
  expect(solveQP({ P, q: [0, 0] }).status).toBe("nonconvex");
});
