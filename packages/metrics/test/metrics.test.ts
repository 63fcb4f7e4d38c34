import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import { readCases } from "../../../test-support/data.js";
import * as svm from "../src/index.js";

const { averagePrecision, brierScore, chooseThreshold, logLoss, rocAuc } = svm;
const { twoClasses, manyClasses } = readCases("metrics.json");
const near = (value) => (Number.isFinite(value) ? expect.closeTo(value, 12) : value);

describe("scikit-learn's values", () => {
  test.each(twoClasses)("$name", ({ actual, scores, ...expected }) => {
    const words = actual.map((label) => (label ? "fail" : "ok"));
    for (const [labels, options] of [[actual], [words, { positive: "fail" }]]) {
      for (const name of ["averagePrecision", "brierScore", "logLoss"])
        expect(svm[name](labels, scores, options), name).toEqual(near(expected[name]));
      for (const name of ["precisionRecallCurve", "rocCurve"]) {
        const lists = Object.entries(expected[name]).map(([key, values]) => [key, values.map(near)]);
        expect(svm[name](labels, scores, options), name).toEqual(Object.fromEntries(lists));
      }
    }
    // Where scikit-learn warns and gives NaN, the refusal says why.
    if (Number.isNaN(expected.rocAuc)) expect(() => rocAuc(actual, scores)).toThrow(/exactly 2 classes/);
    else expect(rocAuc(actual, scores)).toEqual(near(expected.rocAuc));
  });

  test.each(manyClasses)("$name", ({ actual, probabilities, ...expected }) => {
    const options = { classes: [...probabilities[0].keys()] };
    expect(brierScore(actual, probabilities, options)).toEqual(near(expected.brierScore));
    expect(logLoss(actual, probabilities, options)).toEqual(near(expected.logLoss));
  });
});

test.each([
  [() => averagePrecision(["a", "a"], [1, 2]), /Every label is "a".*positive/],
  [() => averagePrecision(["a", "b"], [1, 2], { positive: "c" }), /"c", is not among the classes/],
  [() => averagePrecision([1, 2, 3], [1, 2, 3]), /2 classes, got 3/],
  [() => averagePrecision([0, 1], [1, NaN]), /index 1/],
  [() => averagePrecision([], []), /no rows/],
  [() => brierScore([0, 1], [-1.2, 0.8]), /from 0 to 1.*predictProba/],
  [() => logLoss([0, 1], [0.5]), /length 1, expected 2/],
  [
    () =>
      logLoss(
        [0, 0],
        [
          [0.5, 0.5],
          [0.5, 0.5],
        ],
      ),
    /classes/,
  ],
  [
    () =>
      logLoss(
        [0, 1],
        [
          [0.5, 0.1],
          [0.5, 0.5],
        ],
      ),
    /add up to 0.6/,
  ],
  [() => chooseThreshold([0, 1], [0, 1], { minRecall: 90 }), /at most 1, such as 0.9/],
  [() => chooseThreshold([1, 1], [0, 1], { minRecall: 0.9 }), /2 classes/],
])("refusal %#", (call, message) => expect(call).toThrow(message));

describe("chooseThreshold", () => {
  const random = new Random(1);
  const actual = Array.from({ length: 400 }, () => random.uniform() < 0.3);
  const scores = actual.map((label) => Math.round(4 * (Number(label) + random.normal())) / 4);
  const at = (threshold) => {
    const called = actual.filter((_, row) => scores[row] >= threshold);
    const found = called.filter(Boolean).length;
    return { precision: found / called.length, recall: found / actual.filter(Boolean).length };
  };
  const all = [...new Set(scores)].map(at);
  const best = (name, isAllowed) => Math.max(...all.filter(isAllowed).map((figures) => figures[name]));

  test.each([0.3, 0.9, 1])("gives the best precision that has a recall of %s", (minRecall) => {
    const chosen = chooseThreshold(actual, scores, { minRecall });
    expect(chosen).toMatchObject({ ...at(chosen.threshold), positive: true, warnings: [] });
    expect(chosen.recall).toBeGreaterThanOrEqual(minRecall);
    expect(chosen.precision).toBe(best("precision", ({ recall }) => recall >= minRecall));
  });

  test("gives the best recall that has a precision", () => {
    const { threshold } = chooseThreshold(actual, scores, { minPrecision: 0.5 });
    expect(at(threshold).precision).toBeGreaterThanOrEqual(0.5);
    expect(at(threshold).recall).toBe(best("recall", ({ precision }) => precision >= 0.5));
  });

  test("refuses what cannot be met, and the best that it names can", () => {
    const possible = Math.floor(1e4 * best("precision", ({ recall }) => recall >= 0.9)) / 1e4;
    expect(() => chooseThreshold(actual, scores, { minRecall: 0.9, minPrecision: 0.9 })).toThrow(
      `The best possible is a precision of ${possible}`,
    );
    expect(chooseThreshold(actual, scores, { minRecall: 0.9, minPrecision: possible }).recall).toBeGreaterThanOrEqual(
      0.9,
    );
  });

  test("warns of scores for the other class, and of few rows", () => {
    expect(chooseThreshold(actual, scores, { positive: false, minRecall: 0.5 }).warnings).toMatchObject([
      { code: "REVERSED_SCORES" },
    ]);
    expect(chooseThreshold([0, 0, 1], [1, 2, 4])).toMatchObject({
      threshold: 3,
      warnings: [{ code: "ROUGH_THRESHOLD" }],
    });
  });
});

test("a threshold leaves out the rows that have no score", () => {
  expect(chooseThreshold([1, 0, 0, 1, 1], [null, 0, 1, 3, 4], { minRecall: 1 })).toMatchObject({
    threshold: 2,
    recall: 1,
  });
});
