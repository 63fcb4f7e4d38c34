import { Random, range, toMatrix } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import { expectClose, withoutWasm } from "../../../test-support/checks.js";
import { textbookKernel } from "../../../test-support/samples.js";
import { CsrMatrix } from "../src/index.js";
import { builtInSource, Frame, kernelExpansion, openKernelMatrix } from "../src/internal.js";

const random = new Random(1);
const table = (rows, cols, valueAt) =>
  Array.from({ length: rows }, () => Array.from({ length: cols }, (_, column) => valueAt(column)));
const sometimes = (share, value) => (random.uniform() < share ? value : 0);
const pixels = () => sometimes(0.7, 1 + random.integer(255));

const KINDS = [
  ["pixels", "wholes", { type: "rbf", gamma: 1e-6 }, 61, pixels],
  ["pixels over 255", "wholes", { type: "rbf", gamma: 0.05 }, 60, () => Math.fround(pixels() / 255)],
  ["signed counts", "wholes", { type: "poly", gamma: 1e-8, degree: 2, coef0: 1 }, 9, () => random.integer(9001) - 4500],
  ["whole numbers too large to multiply", "floats", { type: "rbf", gamma: 1e-11 }, 9, () => random.integer(60_000)],
  ["indicators", "factors", { type: "rbf", gamma: 0.1 }, 70, (column) => sometimes(column < 3 ? 0.9 : 0.1, 1)],
  ["scaled indicators", "factors", { type: "rbf", gamma: 0.02 }, 700, (column) => sometimes(0.01, (column % 5) - 2.5)],
  ["wide rows", "floats", { type: "rbf", gamma: 0.01 }, 900, () => sometimes(0.08, random.normal())],
  ["measurements", "floats", { type: "rbf", gamma: 0.2 }, 5, () => random.normal()],
];

describe.each(KINDS)("%s", (_, scheme, kernel, cols, valueAt) => {
  const X = table(150, cols, valueAt);
  const weights = X.map(() => random.normal());
  const sumAt = (row) => X.reduce((sum, vector, k) => sum + weights[k] * textbookKernel(kernel, vector, row), 0);
  const scale = Math.max(...X.map((row) => textbookKernel(kernel, row, row))) * Math.hypot(...weights);

  test.each([
    ["cached", 10],
    ["fused", 0.01],
  ])(`go as ${scheme}, and the %s matrix is the textbook's`, (_, memoryMb) => {
    const matrix = toMatrix(X);
    const source = builtInSource(kernel, new Frame(kernel, matrix).place(matrix), true);
    expect(source.encoded.f32.scheme.kind).toBe(scheme);
    const run = () => {
      const K = openKernelMatrix(source, range(150), { precision: "f32", memoryMb, sharers: 1 });
      const set = range(41).map((k) => 3 * k);
      const [products, row, diagonal] = [150, 41, 41].map((length) => new Float64Array(length));
      K.rowsOf(set, diagonal)(7, row, () => diagonal);
      K.addProduct(range(150), range(150), Float64Array.from(weights), products);
      K.release();
      expectClose(
        row,
        Array.from(set, (other) => textbookKernel(kernel, X[21], X[other])),
        2e-6,
      );
      expectClose(products, X.map(sumAt), 2e-6, scale);
    };
    run();
    withoutWasm(run);
  });

  test("any other row gets the textbook's sum, with the same bits alone as in a batch", () => {
    const ordinary = table(30, cols, valueAt);
    const odd = [0.37, -3, 300].flatMap((factor) =>
      ordinary.slice(0, 2).map((row) => row.map((value) => factor * value)),
    );
    const rows = [...ordinary, ...odd, ordinary[0].map(() => 0)];
    const expansion = kernelExpansion(kernel, toMatrix(X), new CsrMatrix(1, 150, [0, 150], range(150), weights), "f32");
    const together = expansion.evaluate(toMatrix(rows));
    for (const [k, row] of rows.entries()) {
      expectClose(together[k], sumAt(row), 1e-5, Math.max(scale, Math.abs(sumAt(row))));
      expect(expansion.evaluate(toMatrix([row]))[0]).toBe(together[k]);
    }
  });
});

test("more expansions than can stay open take turns", () => {
  const X = toMatrix(table(20, 3, () => random.normal()));
  const expansions = Array.from({ length: 20 }, (_, k) =>
    kernelExpansion({ type: "rbf", gamma: 1 }, X, new CsrMatrix(1, 20, [0, 1], [k], [k]), "f64"),
  );
  for (let turn = 0; turn < 2; turn++)
    expectClose(
      expansions.map((expansion, k) => expansion.evaluate(X.selectRows([k]))[0]),
      range(20),
      1e-14,
    );
});
