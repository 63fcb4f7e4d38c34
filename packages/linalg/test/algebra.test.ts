import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import numpy from "../../../test-support/fixtures/linalg.json" with { type: "json" };
import { between, forAll } from "../../../test-support/properties.js";
import { csrParts, randomRows } from "../../../test-support/samples.js";
import {
  CsrMatrix,
  DenseMatrix,
  dot,
  leastSquares,
  multiply,
  Random,
  solve,
  symmetricEigen,
  toMatrix,
  transpose,
} from "../src/index.js";

const sparse = (rows) => new CsrMatrix(...csrParts(rows));
const FORMS = [(rows) => rows, toMatrix, sparse];
const matrixOf = (rows, cols, entry) =>
  Array.from({ length: rows }, (_, i) => Array.from({ length: cols }, (_, j) => entry(i, j)));
const identity = (size) => matrixOf(size, size, (i, j) => Number(i === j));
const flipped = (A) => matrixOf(A[0].length, A.length, (i, j) => A[j][i]);
const column = (A, j) => A.map((row) => row[j]);
const times = (A, B) => {
  const columns = flipped(B);
  return A.map((row) => columns.map((other) => dot(row, other)));
};
const scaled = (A, factor) => matrixOf(A.length, A[0].length, (i, j) => A[i][j] * factor(i, j));
const units = (random, count, digits) => Array.from({ length: count }, () => 10 ** (digits * (random.uniform() - 0.5)));

describe("multiply and transpose", () => {
  test.each(numpy.multiply)("agree with NumPy in every form: $name", ({ A, B, product }) => {
    for (const left of FORMS) {
      expect(transpose(left(A)).toRows()).toEqual(left === sparse ? sparse(flipped(A)).toRows() : flipped(A));
      expect(transpose(left(A))).toBeInstanceOf(left === sparse ? CsrMatrix : DenseMatrix);
      expectClose(multiply(left(A), column(B, 0)), column(product, 0), 1e-15, 10);
      for (const right of FORMS) {
        const result = multiply(left(A), right(B));
        expect(result).toBeInstanceOf(left === sparse && right === sparse ? CsrMatrix : DenseMatrix);
        expectClose(result.toRows(), product, 1e-15);
      }
    }
  });

  test.each([
    [4, 515, 98],
    [11, 256, 193],
    [2, 257, 2],
  ])("a product of %i×%i and width %i crosses the edges of the tiles", (rows, terms, cols) => {
    const random = new Random(rows);
    const A = randomRows(random, rows, terms);
    const B = randomRows(random, terms, cols);
    expectClose(multiply(A, B).toRows(), times(A, B), 1e-14);
  });

  test("a sparse product costs nothing for its width, or for a stored zero", () => {
    const wide = new CsrMatrix(2, 2e9, [0, 2, 4], [5, 1.9e9, 5, 7], [1, 2, 3, 0]);
    expect(multiply(sparse([[1, 10]]), wide).toJSON()).toMatchObject({ indices: [5, 1.9e9], values: [31, 2] });
  });
});

describe("solve", () => {
  test.each(numpy.solve)("agrees with NumPy: $name", ({ A, b, x, condition }) => {
    for (const form of FORMS) {
      expectClose(solve(form(A), form(b)).toRows(), x, 1e-15 * condition);
      expectClose(solve(form(A), column(b, 0)), column(x, 0), 1e-15 * condition);
    }
  });

  test("does not depend on the units of rows and columns", () => {
    forAll({ size: between(1, 12) }, 40, ({ seed, size }) => {
      const random = new Random(seed);
      const general = randomRows(random, size, size);
      const definite = times(general, flipped(general)).map((row, i) => row.with(i, row[i] + 1));
      const [x] = randomRows(random, 1, size);
      const down = units(random, size, 200).map((unit) => 2 ** Math.round(Math.log2(unit)));
      for (const [A, across] of [
        [general, units(random, size, 200)],
        [definite, down],
      ]) {
        const b = A.map((row, i) => down[i] * dot(row, x));
        const found = solve(
          scaled(A, (i, j) => down[i] * across[j]),
          b,
        );
        expectClose(
          found.map((value, j) => value * across[j]),
          x,
          1e-10,
        );
      }
    });
  });

  test("is right where elimination's entries double at every step", () => {
    const A = matrixOf(120, 120, (i, j) => (i === j || j === 119 ? 1 : -Number(j < i)));
    const [x] = randomRows(new Random(1), 1, 120);
    expectClose(solve(A, multiply(A, x)), x, 1e-13);
  });

  test("refuses every singular matrix, though rounding leaves no pivot at zero", () => {
    forAll({ size: between(2, 30) }, 100, ({ seed, size }) => {
      const random = new Random(seed);
      const left = randomRows(random, size, size - 1);
      for (const A of [times(left, randomRows(random, size - 1, size)), times(left, flipped(left))]) {
        expectRefusal(() => solve(A, column(A, 0)), "SINGULAR_MATRIX", /leastSquares/);
      }
    });
    expectRefusal(() => solve([[0]], [0]), "SINGULAR_MATRIX");
  });

  test("solves a matrix that is only ill-conditioned", () => {
    const hilbert = matrixOf(11, 11, (i, j) => 1 / (i + j + 1));
    const ones = new Array(11).fill(1);
    expectClose(solve(hilbert, multiply(hilbert, ones)), ones, 0.1);
  });
});

describe("leastSquares", () => {
  test.each(numpy.leastSquares)("agrees with NumPy: $name", ({ A, b, x, condition }) => {
    for (const form of FORMS) {
      expectClose(leastSquares(form(A), form(b)).toRows(), x, 4e-15 * condition);
      expectClose(leastSquares(form(A), column(b, 0)), column(x, 0), 4e-15 * condition);
    }
  });

  test("keeps a column however small its unit, and shares a weight between copies of a huge one", () => {
    const rows = randomRows(new Random(2), 20, 2);
    const A = rows.map(([u, v]) => [1e-30 * u, 1e30 * v, 1e30 * v]);
    const b = rows.map(([u, v]) => 3 * u + 4 * v);
    const [small, first, second] = leastSquares(A, b);
    expectClose([small * 1e-30, first * 1e30, second * 1e30], [3, 2, 2], 1e-14);
  });

  test("finds the shortest solution at any rank", () => {
    forAll({ rows: between(1, 15), cols: between(1, 15), rank: between(1, 8) }, 100, ({ seed, rows, cols, rank }) => {
      const random = new Random(seed);
      const A = times(randomRows(random, rows, rank), randomRows(random, rank, cols));
      // A solution that is a combination of A's rows is the shortest.
      const [x] = times(randomRows(random, 1, rows), A);
      expectClose(leastSquares(A, multiply(A, x)), x, 1e-9);
    });
  });
});

describe("symmetricEigen", () => {
  function expectDecomposition(A, { values, vectors }) {
    const V = vectors.toRows();
    expectClose(times(flipped(V), V), identity(A.length), 1e-14);
    const stretched = scaled(V, (_, k) => values[k]);
    expectClose(times(stretched, flipped(V)), A, 1e-14 * A.length);
    expect([...values]).toEqual([...values].sort((a, b) => b - a));
    for (const vector of flipped(V)) expect(Math.max(...vector)).toBeGreaterThanOrEqual(-Math.min(...vector));
  }

  test.each(numpy.symmetricEigen)("agrees with NumPy: $name", ({ A, values, vectors }) => {
    for (const form of FORMS) {
      const found = symmetricEigen(form(A));
      expectClose(found.values, values, 4e-15);
      expectDecomposition(A, found);
      const isApart = (k) => values.every((other, j) => j === k || Math.abs(other - values[k]) > 1e-3 * values[0]);
      const cosines = vectors.map((vector, k) => Math.abs(dot(vector, column(found.vectors.toRows(), k))));
      for (const [k, cosine] of cosines.entries()) if (isApart(k)) expect(cosine).toBeCloseTo(1, 12);
    }
  });

  test("holds at any scale, and with rows of very different sizes", () => {
    forAll({ size: between(1, 20), digits: between(0, 280) }, 60, ({ seed, size, digits }) => {
      const random = new Random(seed);
      const entries = randomRows(random, size, size, random.uniform());
      const unit = units(random, size, digits);
      const A = matrixOf(size, size, (i, j) => (entries[i][j] + entries[j][i]) * (unit[i] * unit[j]));
      expectDecomposition(A, symmetricEigen(A));
    });
  });
});

describe("input", () => {
  const square = identity(2).with(0, [2, 1]).with(1, [1, 3]);
  const CALLS = [multiply, solve, leastSquares, transpose, symmetricEigen];

  test.each(CALLS)("is left as it is, and must be finite: %o", (call) => {
    const A = toMatrix(square);
    const b = Float64Array.of(1, 2);
    call(A, b);
    expect([A.toRows(), [...b]]).toEqual([square, [1, 2]]);
    for (const bad of [NaN, Infinity, null, "1"]) {
      expectRefusal(() => call(square.with(1, [1, bad]), b), "INVALID_DATA", /A, row 1, column 1/);
      if (call.length === 2) expectRefusal(() => call(square, [1, bad]), "INVALID_DATA", /index 1/);
    }
    expectRefusal(() => call([[1, 2], [3]], b), "SHAPE_MISMATCH", /row 1 has 1 value/);
    expectRefusal(() => call(undefined, b), "INVALID_DATA", /A must be/);
    expect(() => call([], [])).not.toThrow();
  });

  test("of the wrong shape is refused with both shapes", () => {
    expectRefusal(() => multiply(square, [[1, 2]]), "SHAPE_MISMATCH", /A is 2×2 and B is 1×2/);
    expectRefusal(() => multiply(square, [1]), "SHAPE_MISMATCH", /B has 1 value/);
    expectRefusal(() => solve([[1, 2]], [1]), "SHAPE_MISMATCH", /square, got 1×2.*leastSquares/);
    expectRefusal(() => solve(square, [1, 2, 3]), "SHAPE_MISMATCH", /b has 3 values/);
    expectRefusal(() => leastSquares(square, [[1, 2]]), "SHAPE_MISMATCH", /b has 1 row/);
    expectRefusal(() => symmetricEigen([[1, 2]]), "SHAPE_MISMATCH", /square, got 1×2/);
    expectRefusal(
      () => symmetricEigen(square.with(0, [2, 5])),
      "INVALID_DATA",
      /A\[1\]\[0\] is 1 and A\[0\]\[1\] is 5/,
    );
  });

  test("that is too large, or whose answer overflows, is refused", () => {
    const huge = new CsrMatrix(30_000, 30_000, new Int32Array(30_001), [], []);
    for (const call of [solve, leastSquares, symmetricEigen]) {
      expectRefusal(() => call(huge, new Float64Array(30_000)), "TOO_LARGE", /30000×30000/);
    }
    expectRefusal(() => multiply([[1e200]], [1e200]), "NUMERIC_OVERFLOW");
    expectRefusal(() => solve([[1e-200]], [1e200]), "NUMERIC_OVERFLOW");
    expectRefusal(() => leastSquares([[1e-200]], [1e200]), "NUMERIC_OVERFLOW");
    expectRefusal(() => symmetricEigen(matrixOf(2, 2, () => 1e308)), "NUMERIC_OVERFLOW");
  });
});
