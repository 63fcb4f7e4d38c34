import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal, withoutWasm } from "../../../test-support/checks.js";
import { anyOf, between, forAll } from "../../../test-support/properties.js";
import { csrParts, randomRows, textbookKernel } from "../../../test-support/samples.js";
import { CsrMatrix, gramMatrix, kernelBlock, kernelProduct, resolveKernel } from "../src/index.js";

const KERNELS = [
  { type: "linear" },
  { type: "poly", gamma: 0.3, degree: 3, coef0: 1 },
  { type: "sigmoid", gamma: 0.2, coef0: -0.5 },
  { type: "rbf", gamma: 0.2 },
  { type: "laplacian", gamma: 0.2 },
  { type: "exponential", gamma: 0.7 },
];
const textbook = (kernel, X, Y) => X.map((x) => Y.map((y) => textbookKernel(kernel, x, y)));
const sparse = (rows) => new CsrMatrix(...csrParts(rows));

describe.each(KERNELS)("$type", (kernel) => {
  test.each([
    ["f64", 1e-13],
    ["f32", 2e-5],
  ])("%s: SIMD, plain, dense and sparse all match the definition", (precision, tolerance) => {
    const sizes = { n: between(1, 150), m: between(1, 70), cols: between(1, 13), density: anyOf(0.15, 0.6, 1) };
    forAll(sizes, 25, ({ seed, n, m, cols, density }) => {
      const random = new Random(seed);
      const [X, Y] = [randomRows(random, n, cols, density), randomRows(random, m, cols, density)];
      const weights = X.map(() => random.normal());
      const block = textbook(kernel, Y, X);
      const product = block.map((row) => row.reduce((sum, value, k) => sum + value * weights[k], 0));
      const scale = Math.max(1, ...block.flat().map(Math.abs));
      const options = { kernel, precision };
      for (const run of [(work) => work(), withoutWasm]) {
        for (const form of [(rows) => rows, sparse]) {
          expectClose(run(() => kernelBlock(form(Y), form(X), options)).toRows(), block, tolerance, scale);
          expectClose(
            run(() => kernelProduct(form(Y), form(X), weights, options)),
            product,
            tolerance,
            scale * Math.sqrt(n),
          );
        }
      }
    });
  });

  test("a Gram matrix is exactly symmetric", () => {
    const gram = gramMatrix(randomRows(new Random(1), 45, 7, 0.6), { kernel }).toRows();
    expect(gram).toEqual(gram.map((_, i) => gram.map((row) => row[i])));
  });

  test("columns that one side lacks count as zero", () => {
    const [narrow, wide] = [
      [
        [1, 0],
        [2, 0],
      ],
      [
        [1, 3, 0, -4],
        [0, 0, 1, 0],
      ],
    ];
    const expected = textbook(
      kernel,
      wide,
      narrow.map((row) => [...row, 0, 0]),
    );
    expectClose(kernelBlock(sparse(wide), sparse(narrow), { kernel }).toRows(), expected, 1e-14);
  });
});

test.each(KERNELS.slice(3))("$type keeps its digits for near rows far from each other and the origin", (kernel) => {
  const X = [0, 3e7, 1.7e9].flatMap((offset) => [0, 0.5, 1, 2.25].map((step) => [offset + step, step % 1]));
  expectClose(gramMatrix(X, { kernel }).toRows(), textbook(kernel, X, X), 1e-13);
});

test("exp and tanh are accurate relative to their value over their range", () => {
  const points = Array.from({ length: 400 }, (_, k) => 1e-12 * 1.088 ** k);
  const row = (kernel, from) =>
    kernelBlock(
      points.map((point) => [point]),
      [[from]],
      { kernel },
    ).data;
  const ones = points.map(() => 1);
  expectClose(
    row({ type: "laplacian", gamma: 1 }, 0).map((value, k) => value / Math.exp(-points[k])),
    ones,
    1e-13,
  );
  expectClose(
    row({ type: "sigmoid", gamma: 1, coef0: 0 }, -1).map((value, k) => value / Math.tanh(-points[k])),
    ones,
    2e-15,
  );
});

test("sums and products combine their parts' values", () => {
  const [linear, poly, , rbf] = KERNELS;
  const kernel = { type: "sum", kernels: [{ type: "product", kernels: [linear, rbf] }, poly], weights: [2, 0.5] };
  const X = randomRows(new Random(3), 37, 3);
  const k = textbookKernel;
  const expected = X.map((x) => X.map((y) => 2 * k(linear, x, y) * k(rbf, x, y) + 0.5 * k(poly, x, y)));
  expectClose(gramMatrix(X, { kernel }).toRows(), expected, 1e-14);
  expectClose(
    kernelProduct(
      X,
      X,
      X.map(() => 1),
      { kernel },
    ),
    expected.map((row) => row.reduce((a, b) => a + b)),
    1e-14,
  );
  expectRefusal(() => gramMatrix(X, { kernel: { ...kernel, weights: [1, -1] } }), "INVALID_OPTION", /weights/);
  expectRefusal(() => gramMatrix(X, { kernel: { type: "sum" } }), "INVALID_OPTION", /one or more kernels/);
  const endless = { type: "product", kernels: [] };
  endless.kernels.push(endless);
  expectRefusal(() => gramMatrix(X, { kernel: endless }), "INVALID_OPTION", /at most 64 parts/);
});

test("bad kernels, shapes and overflow are refused", () => {
  expectRefusal(() => gramMatrix([[1]], { kernel: "gauss" }), "INVALID_OPTION", /"rbf"/);
  expectRefusal(() => gramMatrix([[1]], { kernel: { type: "gauss" } }), "INVALID_OPTION", /"rbf"/);
  expectRefusal(() => kernelBlock([[1]], [[1, 2]], { kernel: KERNELS[0] }), "SHAPE_MISMATCH", /1 columns and Y has 2/);
  expectRefusal(() => gramMatrix([[1e120]], { kernel: KERNELS[1] }), "NUMERIC_OVERFLOW", /row 0/);
  expectRefusal(() => gramMatrix([[1e200], [0], [0]], { kernel: KERNELS[3] }), "NUMERIC_OVERFLOW", /Row 0/);
});

test("a kernel by name takes its parameters from the options, or scikit-learn's defaults", () => {
  const X = [
    [0, 2],
    [4, 2],
  ];
  const expectKernel = (options, kernel) => expectClose(gramMatrix(X, options).toRows(), textbook(kernel, X, X), 1e-14);
  // The four entries have a variance of 2.
  expectKernel({ kernel: "rbf" }, { type: "rbf", gamma: 1 / 4 });
  expectKernel({ kernel: "linear" }, { type: "linear" });
  expectKernel({ kernel: "laplacian", gamma: "auto" }, { type: "laplacian", gamma: 1 / 2 });
  expectKernel({ kernel: "poly", gamma: 2, coef0: 1 }, { type: "poly", gamma: 2, degree: 3, coef0: 1 });
  expectKernel({ kernel: { type: "rbf", gamma: 0.1 }, gamma: 2 }, { type: "rbf", gamma: 0.1 });
  // New rows meet the same kernel as the rows that they are compared with.
  expect(kernelBlock([X[1]], X, { kernel: "rbf" }).row(0)).toEqual(gramMatrix(X, { kernel: "rbf" }).row(1));
  expect(gramMatrix([], { kernel: "rbf" }).rows).toBe(0);
});

test("a resolved kernel keeps the training rows' γ, in each of its parts", () => {
  // The entries 0, 0, 4 and 4 have a variance of 4.
  const train = [
    [0, 4],
    [4, 0],
  ];
  const kernel = resolveKernel(train, { kernel: "rbf" });
  expect(kernel).toEqual({ type: "rbf", gamma: 1 / 8 });
  expectClose(gramMatrix([[0], [2]], { kernel }).row(0), [1, Math.exp(-4 / 8)], 1e-15);
  const sum = { type: "sum", kernels: ["poly", { type: "rbf", gamma: 3 }] };
  expect(resolveKernel(sparse(train), { kernel: sum, gamma: "auto" }).kernels).toEqual([
    { type: "poly", gamma: 0.5, degree: 3, coef0: 0 },
    { type: "rbf", gamma: 3 },
  ]);
  expectRefusal(() => resolveKernel(train, { kernel: "rbf", gama: 1 }), "UNKNOWN_OPTION", /gamma/);
});
