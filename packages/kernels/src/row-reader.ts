import { type Matrix, range } from "@svm/linalg";
import type { RowReader } from "./backends/device.js";
import type { ColumnTransform } from "./column-transform.js";

export function rowReader(transform: ColumnTransform, X: Matrix): RowReader {
  const { origin } = transform;
  const width = origin.length;
  const keepsColumns = X.cols === width && transform.index.columns[width - 1] === width - 1;
  return {
    count: X.rows,
    width,
    isSparse: "indptr" in X,
    read(first, count, out, stride): void {
      if (!("indptr" in X) && keepsColumns) {
        for (let k = 0; k < count; k++) subtract(X.data, (first + k) * width, origin, out, k * stride);
        return;
      }
      const { indptr, indices, values } = transform.apply(
        X,
        range(count).map((k) => first + k),
      );
      for (let k = 0; k < count; k++)
        for (let at = indptr[k]; at < indptr[k + 1]; at++) out[k * stride + indices[at]] = values[at];
    },
  };
}

function subtract(data: Float64Array, from: number, origin: Float64Array, out: Float32Array, to: number): void {
  for (let column = 0; column < origin.length; column++) out[to + column] = data[from + column] - origin[column];
}
