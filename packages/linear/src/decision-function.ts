import {
  checkOptions,
  counted,
  DenseMatrix,
  FINITE,
  firstNonFinite,
  forEachRow,
  type MatrixLike,
  SvmError,
  toMatrix,
  toVector,
} from "@svm/linalg";

/**
 * weights·x + intercept for each row of `X`: its sign is the class, and in a regression it is the prediction. The second
 * argument may be what a solver returned. Sparse rows may be of any width, and a column without a weight adds nothing.
 */
export function decisionFunction(
  X: MatrixLike,
  hyperplane: { readonly weights: ArrayLike<number>; readonly intercept?: number },
): Float64Array {
  const matrix = toMatrix(X);
  const weights = toVector("weights", hyperplane?.weights);
  const { intercept = 0 } = checkOptions(
    "decisionFunction",
    { intercept: hyperplane.intercept },
    { intercept: FINITE },
  );
  if (matrix instanceof DenseMatrix && matrix.rows > 0 && matrix.cols !== weights.length) {
    const found = `X has ${counted(matrix.cols, "column")}, but the hyperplane has ${counted(weights.length, "weight")}`;
    throw new SvmError("SHAPE_MISMATCH", `${found}. Give rows as wide as the training rows.`);
  }
  const decisions = new Float64Array(matrix.rows);
  forEachRow(matrix, (row, columns, values) => {
    let total = 0;
    for (let k = 0; k < values.length && columns[k] < weights.length; k++) total += values[k] * weights[columns[k]];
    decisions[row] = total + intercept;
  });
  const row = firstNonFinite(decisions);
  if (row < 0) return decisions;
  throw new SvmError("NUMERIC_OVERFLOW", `X, row ${row}: the decision overflowed. Scale the features.`, { row });
}
