import {
  checkOptions,
  counted,
  type DenseMatrix,
  LIST,
  type MatrixLike,
  SvmError,
  toDense,
  toMatrix,
  toVector,
  zeros,
} from "@svm/linalg";
import { toSymmetric } from "@svm/linalg/internal";
import { BOUND, toBounds } from "../bounds.js";
import { MATRIX } from "../box-problem.js";

/** Minimise ½xᵀPx + qᵀx with Gx ≤ h, Ax = b and lower ≤ x ≤ upper. */
export interface QpProblem {
  /** Symmetric and positive semidefinite. */
  readonly P: MatrixLike;
  readonly q: ArrayLike<number>;
  readonly G?: MatrixLike;
  /** Infinity switches a row off. */
  readonly h?: ArrayLike<number>;
  readonly A?: MatrixLike;
  readonly b?: ArrayLike<number>;
  /** One for each variable, or one number for all. ±Infinity for none. */
  readonly lower?: ArrayLike<number> | number;
  readonly upper?: ArrayLike<number> | number;
}

/** Every part is there, and the shapes agree. G and A may have no rows. */
export interface CheckedQpProblem {
  readonly P: DenseMatrix;
  readonly q: Float64Array;
  readonly G: DenseMatrix;
  readonly h: Float64Array;
  readonly A: DenseMatrix;
  readonly b: Float64Array;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
}

export function checkQpProblem(problem: QpProblem): CheckedQpProblem {
  const rules = { P: MATRIX, q: LIST, G: MATRIX, h: LIST, A: MATRIX, b: LIST, lower: BOUND, upper: BOUND };
  const given = checkOptions("The problem", problem, rules);
  const P = exactlySymmetric(toSymmetric(toMatrix(given.P, "P"), "P"));
  const size = P.rows;
  const lower = toBounds("lower", given.lower ?? -Infinity, size);
  const upper = toBounds("upper", given.upper ?? Infinity, size);
  const q = toVector("q", given.q, size);
  const [G, h] = checkRows(given, "G", "h", size);
  const [A, b] = checkRows(given, "A", "b", size);
  return { P, q, G, h, A, b, lower, upper };
}

function checkRows(given: QpProblem, left: "G" | "A", right: "h" | "b", size: number): [DenseMatrix, Float64Array] {
  const matrix = toMatrix(given[left] ?? [], left);
  const sides = toVector(right, given[right] ?? [], undefined, right === "h");
  if (matrix.rows !== sides.length) {
    const rows = given[left] ? `has ${counted(matrix.rows, "row")}` : "is missing";
    const values = given[right] ? `has ${counted(sides.length, "value")}` : "is missing";
    throw new SvmError("SHAPE_MISMATCH", `${left} ${rows}, but ${right} ${values}. Give one value for each row.`);
  }
  if (matrix.rows > 0 && matrix.cols !== size) {
    const found = counted(matrix.cols, "column");
    throw new SvmError("SHAPE_MISMATCH", `${left} has ${found}, expected ${size}: one for each row of P.`);
  }
  return [matrix.rows > 0 ? toDense(matrix) : zeros(0, size), sides];
}

/** (P + Pᵀ)/2 has the same objective. The solver reads rows for columns, so even a slight asymmetry would mislead it. */
function exactlySymmetric({ rows: size, data }: DenseMatrix): DenseMatrix {
  const P = zeros(size, size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      const below = data[i * size + j];
      P.data[i * size + j] = P.data[j * size + i] = below + (data[j * size + i] - below) / 2;
    }
  }
  return P;
}
