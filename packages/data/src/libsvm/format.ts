import { BOOLEAN, checkOptions, forEachRow, type MatrixLike, toMatrix, toVector } from "@svm/linalg";
import type { LibsvmOptions } from "./parse.js";

/** Writes LIBSVM text that reads back to the same numbers. Zeros are left out, and indices count from 1 unless told. */
export function formatLibsvm(X: MatrixLike, y: ArrayLike<number>, options: LibsvmOptions = {}): string {
  const base = checkOptions("formatLibsvm", options, { zeroBased: BOOLEAN }).zeroBased ? 0 : 1;
  const matrix = toMatrix(X);
  const labels = toVector("y", y, matrix.rows);
  const lines: string[] = [];
  forEachRow(matrix, (row, columns, values) => {
    const words = [String(labels[row])];
    for (let k = 0; k < values.length; k++) if (values[k] !== 0) words.push(`${columns[k] + base}:${values[k]}`);
    lines.push(`${words.join(" ")}\n`);
  });
  return lines.join("");
}
