import { largestMagnitude, leastSquares, multiply, Random, solve, symmetricEigen, transpose } from "@svm/linalg";
import * as ml from "ml-matrix";
import type { Session } from "../session.js";
import { median, timed } from "../statistics.js";
import { figure, printTable, times } from "../table.js";

interface Job {
  readonly name: string;
  readonly own: () => Float64Array;
  readonly peer: () => ml.Matrix;
}

/** `@svm/linalg` against ml-matrix, both from arrays of rows, in turns, after one run that compares their answers. */
export async function linalgSuite({ runs, fail }: Session, size: number): Promise<void> {
  const rows = jobsOf(size).map(({ name, own, peer }) => {
    if (!agree(own(), peer().to1DArray())) fail(`${name}: the answer is not ml-matrix's`);
    const turns = Array.from({ length: runs }, () => [timed(own)[1], timed(peer)[1]]);
    const [ours, theirs] = [0, 1].map((side) => median(turns.map((turn) => turn[side])));
    return [name, figure(1000 * ours), figure(1000 * theirs), times(theirs / ours)];
  });
  printTable("Milliseconds for linear algebra", ["", "@svm/linalg", "ml-matrix", "ratio"], rows);
}

function jobsOf(size: number): Job[] {
  const random = new Random(1);
  const normals = (length: number): number[] => Array.from({ length }, () => random.normal());
  const matrix = (rows: number, cols: number): number[][] => Array.from({ length: rows }, () => normals(cols));
  const A = matrix(size, size);
  const B = matrix(size, size);
  const definite = multiply(A, transpose(A)).toRows();
  for (const [i, row] of definite.entries()) row[i] += 1;
  const b = normals(size);
  const tall = matrix(10 * size, Math.ceil(size / 5));
  const targets = normals(tall.length);
  const square = `${size} × ${size}`;
  return [
    {
      name: `multiply, ${square}`,
      own: () => multiply(A, B).data,
      peer: () => new ml.Matrix(A).mmul(new ml.Matrix(B)),
    },
    {
      name: `transpose, ${square}`,
      own: () => transpose(A).data,
      peer: () => new ml.Matrix(A).transpose(),
    },
    {
      name: `solve, ${square}`,
      own: () => solve(A, b),
      peer: () => ml.solve(A, ml.Matrix.columnVector(b)),
    },
    {
      name: `solve, ${square}, positive definite`,
      own: () => solve(definite, b),
      peer: () => new ml.CholeskyDecomposition(definite).solve(ml.Matrix.columnVector(b)),
    },
    {
      name: `leastSquares, ${tall.length} × ${tall[0].length}`,
      own: () => leastSquares(tall, targets),
      peer: () => ml.solve(tall, ml.Matrix.columnVector(targets)),
    },
    {
      name: `symmetricEigen, ${square}`,
      own: () => symmetricEigen(definite).values.reverse(),
      peer: () =>
        ml.Matrix.columnVector(new ml.EigenvalueDecomposition(definite, { assumeSymmetric: true }).realEigenvalues),
    },
  ];
}

function agree(own: Float64Array, peer: readonly number[]): boolean {
  const allowed = 1e-8 * largestMagnitude(peer);
  return own.length === peer.length && own.every((value, k) => Math.abs(value - peer[k]) <= allowed);
}
