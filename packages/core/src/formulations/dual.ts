import type { BoxProblem, Optimality, QuadraticTerm } from "@svm/qp";

/** The rows of one machine. */
export interface Sample {
  /** ±1 for two classes. */
  readonly targets: Float64Array;
  /** Each row's share of C. */
  readonly weights: Float64Array;
}

/** A point of the dual problem, and how good it is. */
export interface DualPoint extends Optimality {
  readonly x: Float64Array;
}

/** f(x) = Σ coefᵢ K(xᵢ, x) + intercept, with a coefficient for each row of the sample. */
export interface Solution {
  readonly coef: Float64Array;
  readonly intercept: number;
  readonly dualObjective: number;
  readonly dualityGap: number;
  /** The C of the problem that it solves. */
  readonly C: number;
}

/** One kind of SVM, stated in the solvers' terms. */
export interface Dual {
  problem(K: QuadraticTerm): BoxProblem;
  /** The variables that stand for these coefficients. */
  variables(coef: Float64Array): Float64Array;
  solution(point: DualPoint): Solution;
  /** The largest that each row's coefficient can be. */
  readonly bounds: Float64Array;
}
