import {
  checkOptions,
  type DenseMatrix,
  describe,
  isList,
  isRecord,
  LIST,
  largestMagnitude,
  type MatrixLike,
  type Rule,
  SvmError,
  toMatrix,
  toVector,
} from "@svm/linalg";
import { toSymmetric } from "@svm/linalg/internal";
import { BOUND, toBounds } from "./bounds.js";
import type { SolverMatrix } from "./matrix.js";
import { checkSigns, signedBounds, signedMatrix, USE_SIGNS, withSigns } from "./signs.js";

/** A symmetric matrix P that need never be held whole. */
export interface QuadraticTerm {
  readonly size: number;
  /** How many variables SMO takes at a time. 512 unless given. */
  readonly workingSetSize?: number;
  /** out[k × set.length + j] = P(set[k], set[j]) */
  block(set: Int32Array, out: Float64Array): void;
  /** target[i] += Σₖ factors[k] · P(i, set[k]), for each i in `rows`. */
  addProduct(rows: Int32Array, set: Int32Array, factors: Float64Array, target: Float64Array): void;
}

/** Minimise ½xᵀPx + qᵀx with lower ≤ x ≤ upper, where the variables of each group add up to a given sum. */
export interface BoxProblem {
  readonly P: MatrixLike | QuadraticTerm;
  readonly q: ArrayLike<number>;
  /** One for each variable, or one number for all. ±Infinity for none. */
  readonly lower: ArrayLike<number> | number;
  readonly upper: ArrayLike<number> | number;
  /** 1 or −1 for each variable. A group's sum is then Σ signsᵢxᵢ, as in an SVM's Σ αᵢyᵢ = 0. All 1 unless given. */
  readonly signs?: ArrayLike<number>;
  /** Each variable's group, counted from 0. All are in group 0 unless given. */
  readonly groups?: ArrayLike<number>;
  /** Each group's sum. 0 unless given. */
  readonly sums?: ArrayLike<number>;
}

export interface CheckedBoxProblem {
  readonly P: SolverMatrix;
  readonly q: Float64Array;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly groups: Int32Array;
  readonly sums: Float64Array;
}

export const MATRIX: Rule = { expected: "a matrix", accepts: (value) => isList(value) || isRecord(value) };

const RULES = { P: MATRIX, q: LIST, lower: BOUND, upper: BOUND, signs: LIST, groups: LIST, sums: LIST };

/** With `signs`, the checked problem's variables are signsᵢxᵢ. */
export function checkBoxProblem(problem: BoxProblem): CheckedBoxProblem & { readonly signs?: Float64Array } {
  checkOptions("The problem", problem, RULES);
  const P = isQuadraticTerm(problem.P)
    ? termMatrix(problem.P)
    : denseMatrix(toSymmetric(toMatrix(problem.P, "P"), "P"));
  const { size } = P;
  const grouping = checkGroups(problem, size);
  const q = toVector("q", problem.q, size);
  const lower = toBounds("lower", problem.lower, size);
  const upper = toBounds("upper", problem.upper, size);
  if (!problem.signs) return { P, q, lower, upper, ...grouping };
  const signs = checkSigns(problem.signs, size);
  return {
    P: signedMatrix(P, signs),
    q: withSigns(q, signs),
    ...signedBounds(lower, upper, signs),
    ...grouping,
    signs,
  };
}

function checkGroups(problem: BoxProblem, size: number): Pick<CheckedBoxProblem, "groups" | "sums"> {
  const labels = problem.groups ? toVector("groups", problem.groups, size) : new Float64Array(size);
  const count = problem.sums?.length ?? Math.min(Math.floor(largestMagnitude(labels)), size) + 1;
  const bad = labels.findIndex((group) => !Number.isInteger(group) || group < 0 || group >= count);
  if (bad >= 0) {
    throw new SvmError(
      "INVALID_DATA",
      `groups, index ${bad}: expected a group from 0 to ${count - 1}, got ${describe(labels[bad])}.`,
      labels[bad] === -1 ? [USE_SIGNS] : [],
    );
  }
  return {
    groups: new Int32Array(labels),
    sums: problem.sums ? toVector("sums", problem.sums) : new Float64Array(count),
  };
}

export function isQuadraticTerm(P: BoxProblem["P"]): P is QuadraticTerm {
  return isRecord(P) && typeof P.addProduct === "function" && typeof P.block === "function";
}

function denseMatrix({ rows: size, data }: DenseMatrix): SolverMatrix {
  return {
    size,
    precision: "f64",
    block(rows, columns, out, starts): void {
      for (let i = 0; i < rows.length; i++) {
        for (let j = 0; j < columns.length; j++) out[starts[i] + j] = data[rows[i] * size + columns[j]];
      }
    },
    product(rows, columns, weights, out): void {
      out.fill(0, 0, rows.length);
      for (let j = 0; j < columns.length; j++) {
        for (let i = 0; i < rows.length; i++) out[i] += weights[j] * data[columns[j] * size + rows[i]];
      }
    },
  };
}

/** A term gives only square blocks, so it cannot have its rows cached. */
function termMatrix(term: QuadraticTerm): SolverMatrix {
  const { size } = term;
  const target = new Float64Array(size);
  let square = new Float64Array(0);
  return {
    size,
    precision: "f64",
    block(set, _, out, starts): void {
      const { length } = set;
      if (square.length < length * length) square = new Float64Array(length * length);
      term.block(set, square);
      for (let k = 0; k < length; k++) out.set(square.subarray(k * length, (k + 1) * length), starts[k]);
    },
    product(rows, columns, weights, out): void {
      term.addProduct(rows, columns, weights, target.fill(0));
      for (let k = 0; k < rows.length; k++) out[k] = target[rows[k]];
    },
  };
}
