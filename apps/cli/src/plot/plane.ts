// The plane that a picture shows: the features themselves if there are two, else the one along which the rows vary most.

import { CsrMatrix, type Matrix } from "@svm/core";
import { ColumnIndex, dot, forEachRow, range } from "@svm/linalg";

export type Point = readonly [number, number];

export interface Plane {
  project(X: Matrix): Point[];
  /** The rows that lie at these points of the plane. */
  rowsAt(points: readonly Point[]): CsrMatrix;
}

/** Every point of a picture is a row with this many values, at most. */
const MOST_COLUMNS = 1000;
const ROUNDS = 40;

/** `axes` are of length 1 or 0, and at right angles. Entry k of each vector belongs to column k of `index`. */
function planeThrough(width: number, index: ColumnIndex, origin: Float64Array, axes: readonly Float64Array[]): Plane {
  const { columns } = index;
  return {
    project(X): Point[] {
      const [across, up] = axes.map((axis) => along(X, index, origin, axis));
      return Array.from(across, (value, row) => [value, up[row]]);
    },
    rowsAt(points): CsrMatrix {
      const values = new Float64Array(points.length * columns.length);
      const indices = new Int32Array(values.length);
      for (const [row, [across, up]] of points.entries()) {
        indices.set(columns, row * columns.length);
        values.set(
          origin.map((centre, k) => centre + across * axes[0][k] + up * axes[1][k]),
          row * columns.length,
        );
      }
      return new CsrMatrix(
        points.length,
        width,
        range(points.length + 1).map((row) => row * columns.length),
        indices,
        values,
      );
    },
  };
}

function forEachValue(X: Matrix, index: ColumnIndex, visit: (row: number, place: number, value: number) => void): void {
  forEachRow(X, (row, columns, values) => {
    for (let k = 0; k < values.length; k++) {
      const place = index.positionOf(columns[k]);
      if (place >= 0) visit(row, place, values[k]);
    }
  });
}

/** (x − origin)·axis for each row. */
function along(X: Matrix, index: ColumnIndex, origin: Float64Array, axis: Float64Array): Float64Array {
  const scores = new Float64Array(X.rows).fill(-dot(origin, axis));
  forEachValue(X, index, (row, place, value) => {
    scores[row] += value * axis[place];
  });
  return scores;
}

/** For one feature or two. With one, the second axis changes nothing. */
export function featurePlane(width: number): Plane {
  const axes = [0, 1].map((axis) => new Float64Array(width).map((_, k) => (k === axis ? 1 : 0)));
  return planeThrough(width, new ColumnIndex(range(width)), new Float64Array(width), axes);
}

/**
 * The first two principal components, by power iteration. For a linear model the first axis is w. No other direction changes its
 * decision, so the picture is then exact.
 */
export function principalPlane(
  X: Matrix,
  w: ReadonlyMap<number, number> | undefined,
): Plane & { readonly isExact: boolean } {
  const used = ColumnIndex.of(X);
  const sizes = new Float64Array(used.columns.length);
  forEachValue(X, used, (_, place, value) => {
    sizes[place] += value * value;
  });
  const largest = range(sizes.length)
    .sort((a, b) => sizes[b] - sizes[a])
    .slice(0, MOST_COLUMNS);
  const index = new ColumnIndex(largest.map((place) => used.columns[place]).sort());
  const mean = new Float64Array(index.columns.length);
  forEachValue(X, index, (_, place, value) => {
    mean[place] += value / X.rows;
  });

  const axes: Float64Array[] = w
    ? [
        unit(
          mean.map((_, k) => w.get(index.columns[k]) ?? 0),
          [],
        ),
      ]
    : [];
  while (axes.length < 2) {
    let axis = unit(
      mean.map((_, k) => Math.cos(k + axes.length)),
      axes,
    );
    for (let round = 0; round < ROUNDS; round++) {
      const scores = along(X, index, mean, axis);
      // The scores add up to 0, so the rows need no centring here.
      const next = new Float64Array(mean.length);
      forEachValue(X, index, (row, place, value) => {
        next[place] += scores[row] * value;
      });
      axis = unit(next, axes);
    }
    axes.push(axis);
  }
  return { ...planeThrough(X.cols, index, mean, axes), isExact: w !== undefined && sizes.length <= MOST_COLUMNS };
}

/** Scaled to length 1, at right angles to the others. It is 0 if only rounding is left. */
function unit(vector: Float64Array, others: readonly Float64Array[]): Float64Array {
  const rest = others.reduce((left, other) => {
    const overlap = dot(left, other);
    return left.map((value, k) => value - overlap * other[k]);
  }, vector);
  const length = Math.sqrt(dot(rest, rest));
  return rest.map((value) => (length > 1e-12 * Math.sqrt(dot(vector, vector)) ? value / length : 0));
}
