import { DenseMatrix, type Matrix, type MatrixLike, SvmError, toMatrix } from "@svm/linalg";
import { counted } from "@svm/linalg/internal";

export function toTrainingMatrix(X: MatrixLike): Matrix {
  const matrix = toMatrix(X);
  if (matrix.rows === 0 || matrix.cols === 0) {
    throw new SvmError(
      "INVALID_DATA",
      `X has no ${matrix.rows === 0 ? "rows" : "columns"}, so there is nothing to fit.`,
    );
  }
  return matrix;
}

/** Dense input must have the fitted width. Sparse input need not, since a column that one side lacks is zero there. */
export function toFittedWidth(X: MatrixLike, columns: number): Matrix {
  const matrix = toMatrix(X);
  if (!(matrix instanceof DenseMatrix) || matrix.cols === columns) return matrix;
  if (matrix.rows === 0) return new DenseMatrix(0, columns, []);
  const found = `X has ${counted(matrix.cols, "feature")}, but the model has ${columns}`;
  throw new SvmError("SHAPE_MISMATCH", `${found}. Give the same columns as in training.`);
}

export function checkScorable(rows: number): number {
  if (rows === 0) throw new SvmError("INVALID_DATA", "X has no rows, so there is nothing to score.");
  return rows;
}
