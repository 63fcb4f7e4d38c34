// A precomputed kernel in LIBSVM text, where index 0 holds each row's serial number and is no column of the table.

import { CsrMatrix, SvmError } from "@svm/core";
import type { Dataset } from "./dataset.js";
import { withFileName } from "./files.js";
import { kernelColumns, serialNumbers } from "./serial-numbers.js";

/** The square table, in the order of the serial numbers. Data that has none stays as it is. */
export function trainingKernel<Data extends Dataset>(data: Data): Data {
  const { X, path, rows } = data;
  if (!(X instanceof CsrMatrix) || !data.zeroBased || X.cols <= rows) return data;
  const serials = withFileName(path, () => serialNumbers(X));
  const order = [...serials.keys()].sort((a, b) => serials[a] - serials[b]);
  if (X.cols > rows + 1 || order.some((row, k) => serials[row] !== k + 1)) {
    const found = `${path}: the serial numbers must be 1 to ${X.cols - 1}, each once, and there are ${rows} rows`;
    throw new SvmError("SHAPE_MISMATCH", `${found}. To train on some rows of a kernel, use "svm libsvm train -t 4".`);
  }
  return withoutSerials({ ...data, X: X.selectRows(order), y: order.map((row) => data.y[row]) });
}

/** Takes text that was read as zero-based. */
export function withoutSerials<Data extends Dataset>(data: Data): Data {
  const X = kernelColumns(data.X as CsrMatrix, []);
  return { ...data, X, cols: X.cols, zeroBased: false };
}
