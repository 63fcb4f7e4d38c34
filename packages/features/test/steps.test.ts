// The package by itself. @svm/core's tests cover the steps inside a pipeline.
import { gramMatrix } from "@svm/kernels";
import { dot, Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { randomRows } from "../../../test-support/samples.js";
import { loadStep, MinMaxScaler, Nystroem, RandomFourierFeatures, StandardScaler, TableEncoder } from "../src/index.js";

const X = randomRows(new Random(1), 20, 3);
const objects = X.map(([a, b]) => ({ a, sign: b > 0 ? "plus" : "minus" }));

describe.each([
  [StandardScaler, X],
  [MinMaxScaler, X],
  [Nystroem, X],
  [RandomFourierFeatures, X],
  [TableEncoder, objects],
])("%o", (Transformer, rows) => {
  test("a saved step transforms as the fitted one did", () => {
    const step = new Transformer().fit(rows);
    const features = step.transform(rows);
    expect([features.rows, features.cols]).toEqual([20, step.outputWidth]);
    expect(loadStep(JSON.parse(JSON.stringify(step))).transform(rows)).toEqual(features);
  });

  test("refuses an unknown option, bad weights and no rows", () => {
    expectRefusal(() => new Transformer({ colour: 1 }), "UNKNOWN_OPTION", /"colour"/);
    expectRefusal(() => new Transformer().fit(rows, { sampleWeight: [1] }), "SHAPE_MISMATCH", /sampleWeight/);
    expectRefusal(() => new Transformer().fit([]), "INVALID_DATA", /no rows/);
  });
});

test("the scalers map a column as their definitions say", () => {
  const rows = [[1], [2], [6]];
  const scaled = (scaler) => scaler.fit(rows).transform(rows).toRows();
  expectClose(
    scaled(new StandardScaler()),
    [-2, -1, 3].map((value) => value / Math.sqrt(14 / 3)),
    1e-14,
  );
  expectClose(scaled(new MinMaxScaler({ range: [0, 10] })), [0, 2, 10], 1e-14);
});

test.each([
  [new Nystroem({ gamma: 0.5, components: 20 }), 1e-6],
  [new RandomFourierFeatures({ gamma: 0.5, components: 10_000 }), 0.05],
])("dot products of features approximate the kernel: %#", (transformer, tolerance) => {
  const features = transformer.fit(X).transform(X).toRows();
  const products = features.map((row) => features.map((other) => dot(row, other)));
  expectClose(products, gramMatrix(X, { kernel: { type: "rbf", gamma: 0.5 } }).toRows(), tolerance);
});

test("a damaged step is refused", () => {
  const saved = new StandardScaler().fit(X).toJSON();
  expectRefusal(() => loadStep({ ...saved, spreads: [1, 0, 1] }), "INVALID_MODEL", /step\.spreads/);
  expectRefusal(() => loadStep(JSON.stringify(saved)), "INVALID_MODEL", /must be an object/);
});
