import {
  counted,
  DenseMatrix,
  describe,
  isRecord,
  type Matrix,
  type MatrixLike,
  SvmError,
  toMatrix,
} from "@svm/linalg";

/** Numbers. In a pipeline, plain objects if it starts with a `TableEncoder`, or strings if with a `TextVectorizer`. */
export type Rows = MatrixLike | readonly object[] | readonly string[];

function toNumeric(X: Rows): Matrix {
  if (Array.isArray(X) && typeof X[0] === "string") {
    const remedy = "For text, fit new Pipeline([new TextVectorizer(), estimator]).";
    throw new SvmError("INVALID_DATA", `X, row 0: expected an array of numbers, got ${describe(X[0])}. ${remedy}`);
  }
  if (!(Array.isArray(X) && isRecord(X[0]))) return toMatrix(X as MatrixLike);
  const remedy = "For objects, fit new Pipeline([new TableEncoder(), estimator]).";
  throw new SvmError("INVALID_DATA", `X, row 0: expected an array of numbers, got an object. ${remedy}`);
}

export function toTrainingMatrix(X: Rows): Matrix {
  const matrix = toNumeric(X);
  if (matrix.rows === 0 || matrix.cols === 0) {
    throw new SvmError(
      "INVALID_DATA",
      `The data has no ${matrix.rows === 0 ? "rows" : "columns"}, so there is nothing to fit.`,
    );
  }
  return matrix;
}

/** Dense input must have the fitted width. Sparse input need not, since a column that one side lacks is zero there. */
export function toFittedWidth(X: Rows, columns: number, mayBeWider: boolean = false): Matrix {
  const matrix = toNumeric(X);
  if (!(matrix instanceof DenseMatrix) || matrix.cols === columns || (mayBeWider && matrix.cols > columns))
    return matrix;
  if (matrix.rows === 0) return new DenseMatrix(0, columns, []);
  const found = `X has ${counted(matrix.cols, "feature")}, but the model has ${mayBeWider ? "at least " : ""}${columns}`;
  throw new SvmError("SHAPE_MISMATCH", `${found}. Give the same columns as in training.`);
}
