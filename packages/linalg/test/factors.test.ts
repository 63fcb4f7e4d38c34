import { expect, test } from "vitest";
import { expectClose } from "../../../test-support/checks.js";
import { between, forAll } from "../../../test-support/properties.js";
import { randomRows } from "../../../test-support/samples.js";
import { Random } from "../src/index.js";
import { Cholesky, dot, PackedSymmetric, UpdatedQR } from "../src/internal.js";

const normals = (random, length) => Float64Array.from({ length }, () => random.normal());
const gram = (rows) => rows.map((a) => rows.map((b) => dot(a, b)));
const times = (rows, v) => rows.map((row) => dot(row, v));

function factorOf(H) {
  const factor = new Cholesky();
  for (const [i, row] of H.entries()) factor.append(Float64Array.from(row.slice(0, i)), row[i]);
  return factor;
}

function rotateNeighbours(vectors, rotations) {
  rotations.forEach(({ cos, sin }, k) => {
    const [a, b] = [vectors[k], vectors[k + 1]];
    vectors[k] = a.map((entry, j) => cos * entry + sin * b[j]);
    vectors[k + 1] = a.map((entry, j) => cos * b[j] - sin * entry);
  });
}

test("an updated QR stays a factorisation of its matrix, and says how it turned the null space", () => {
  forAll({ capacity: between(2, 12) }, 40, ({ seed, capacity }) => {
    const random = new Random(seed);
    const qr = new UpdatedQR(capacity);
    const columns = [];
    for (let step = 0; step < 80; step++) {
      const move = random.integer(4);
      const Z = qr.Z.map((z) => Array.from(z));
      if (move === 0 && qr.rows < capacity) {
        const row = normals(random, columns.length);
        qr.appendRow(row);
        for (const [c, column] of columns.entries()) column.push(row[c]);
        expect(qr.Z.slice(0, -1).map((z) => Array.from(z))).toEqual(Z);
      } else if (move === 1 && Z.length > 0) {
        columns.push(Array.from(normals(random, qr.rows)));
        rotateNeighbours(Z, qr.appendColumn(Float64Array.from(columns.at(-1))));
        expectClose(qr.Z, Z.slice(0, -1), 1e-14, 1);
      } else if (move === 2 && columns.length > 0 && random.integer(2)) {
        const column = random.integer(columns.length);
        qr.removeColumn(column);
        columns.splice(column, 1);
      } else if (move === 3 && Z.length > 0 && random.integer(2)) {
        const row = random.integer(qr.rows);
        qr.removeRow(row);
        for (const column of columns) column.splice(row, 1, column.at(-1));
        for (const column of columns) column.pop();
      }
      const Q = [...qr.Y, ...qr.Z];
      const identity = Q.map((_, i) => Q.map((_, j) => +(i === j)));
      expectClose(gram(Q), identity, 1e-13, 1);
      const u = normals(random, columns.length);
      const product = Float64Array.from({ length: qr.rows }, (_, i) =>
        columns.reduce((sum, column, c) => sum + column[i] * u[c], 0),
      );
      expectClose(qr.toNullSpace(product), new Float64Array(qr.Z.length), 1e-12, 1);
      const w = normals(random, qr.Z.length);
      expectClose(qr.toNullSpace(qr.fromNullSpace(w)), w, 1e-12, 1);
      expectClose(qr.leastSquares(product), u, 1e-9, 1);
      expectClose(times(columns, qr.leastNorm(u)), u, 1e-9, 1);
    }
  });
});

test("a Cholesky factor that is rotated and shrunk equals one computed afresh, even from a singular matrix", () => {
  forAll({ size: between(2, 14), spare: between(-1, 3) }, 60, ({ seed, size, spare }) => {
    const random = new Random(seed);
    const vectors = randomRows(random, size, size + spare);
    const factor = factorOf(gram(vectors));
    while (vectors.length > 1) {
      const angles = vectors.slice(1).map(() => 0.3 + 2.5 * random.uniform());
      const rotations = angles.map((angle) => ({ cos: Math.cos(angle), sin: Math.sin(angle) }));
      factor.rotateAndDropLast(rotations);
      rotateNeighbours(vectors, rotations);
      vectors.pop();
      const H = gram(vectors);
      expectClose(factor.lastPivot, factorOf(H).lastPivot, 1e-9, 1);
      const v = normals(random, vectors.length);
      expectClose(factor.solve(Float64Array.from(times(H, v))), v, 1e-6);
    }
  });
});

test("the last conjugate direction of a singular matrix is its null vector", () => {
  const factor = factorOf(
    gram([
      [1, 0],
      [1, 1],
      [3, 2],
    ]),
  );
  expect(factor.lastPivot).toBe(0);
  expect(Array.from(factor.lastConjugate())).toEqual([-1, -2, 1]);
});

test("a negative last pivot is remembered through a rotation", () => {
  const factor = factorOf([
    [4, 0],
    [0, -1],
  ]);
  expect(factor.lastPivot).toBe(-1);
  factor.rotateAndDropLast([{ cos: 0.6, sin: 0.8 }]);
  expectClose(factor.lastPivot, 4 * 0.36 - 0.64, 1e-14);
});

test("a packed symmetric matrix multiplies like the block that it stands for", () => {
  forAll({ size: between(1, 12) }, 30, ({ seed, size }) => {
    const random = new Random(seed);
    const H = gram(randomRows(random, size, size));
    const packed = new PackedSymmetric();
    for (const [i, row] of H.entries()) packed.append(Float64Array.from(row.slice(0, i + 1)));
    for (const kept = [...H.keys()]; kept.length > 0; kept.pop()) {
      const v = normals(random, kept.length);
      const block = kept.map((i) => kept.map((j) => H[i][j]));
      expectClose(packed.times(v), times(block, v), 1e-13, size);
      const index = random.integer(kept.length);
      packed.remove(index);
      kept[index] = kept.at(-1);
    }
  });
});
