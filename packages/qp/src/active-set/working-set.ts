import { dot, gather } from "@svm/linalg";
import { addCombination, Cholesky, leadingDot, PackedSymmetric, UpdatedQR } from "@svm/linalg/internal";
import type { ScaledProblem } from "./scale.js";

/** The direction in which the newest degree of freedom moves when the others follow it at least cost. */
export interface Edge {
  /** One entry for each free variable. */
  readonly direction: Float64Array;
  /** pᵀPp */
  readonly curvature: number;
  /** The curvature that rounding alone could produce. */
  readonly noise: number;
  /** Whether the curvature is too slight for the factors to resolve. Then there is no Newton step. */
  readonly isFlat: boolean;
}

/** A pivot below this share of its terms has lost half its digits, and is worked out again from P itself. */
const DOUBTFUL_PIVOT = 1e-8;
/** The share of a direction that may have leaked, by rounding, into variables where it should be zero. */
const LEAK = 1e-13;

/**
 * The constraints that are held as equalities, and the factors for moving while they hold.
 *
 * A variable in the set is fixed, on a bound or for the time being between its bounds, and takes no part in the
 * factors. On the free variables, the set's rows have the null space Z, and ZᵀPZ = LLᵀ. A constraint is released only
 * while ZᵀPZ is positive definite, so at most one direction is ever flat, and L's last pivot shows it.
 */
export class WorkingSet {
  /** The free variables and the rows of C in the set, in the order of the factors. */
  readonly free: number[] = [];
  readonly rows: number[] = [];
  readonly #isMember: Uint8Array;
  readonly #problem: ScaledProblem;
  readonly #P: Float64Array[] | undefined;
  /** P on the free variables. */
  readonly #freeBlock = new PackedSymmetric();
  readonly #qr: UpdatedQR;
  readonly #reducedHessian = new Cholesky();
  #edge: Edge | undefined;

  /** Starts with every variable fixed. Without P, the objective is linear. */
  constructor(problem: ScaledProblem, P?: Float64Array[]) {
    this.#problem = problem;
    this.#P = P;
    this.#isMember = new Uint8Array(problem.lower.length).fill(1, 0, problem.size);
    this.#qr = new UpdatedQR(problem.size);
  }

  has(constraint: number): boolean {
    return this.#isMember[constraint] === 1;
  }

  get degreesOfFreedom(): number {
    return this.#qr.Z.length;
  }

  /** The curvature along the edge as L has it, which costs nothing but may be all rounding error if it is small. */
  get lastPivot(): number {
    return this.#reducedHessian.lastPivot;
  }

  /** The constraint must be independent of those in the set. */
  add(constraint: number): void {
    const { size, C } = this.#problem;
    const { free } = this;
    if (constraint < size) {
      const position = free.indexOf(constraint);
      this.#reducedHessian.rotateAndDropLast(this.#qr.removeRow(position));
      free[position] = free[free.length - 1];
      free.pop();
      if (this.#P) this.#freeBlock.remove(position);
    } else {
      this.#reducedHessian.rotateAndDropLast(this.#qr.appendColumn(gather(C[constraint - size], free)));
      this.rows.push(constraint - size);
    }
    this.#isMember[constraint] = 1;
    this.#edge = undefined;
  }

  /** No direction may be flat. */
  release(constraint: number): void {
    const { size, C } = this.#problem;
    const { free, rows } = this;
    if (constraint < size) {
      this.#qr.appendRow(rows.map((i) => C[i][constraint]));
      free.push(constraint);
      if (this.#P) this.#freeBlock.append(gather(this.#P[constraint], free));
    } else {
      const position = rows.indexOf(constraint - size);
      this.#qr.removeColumn(position);
      rows.splice(position, 1);
    }
    const z = this.#qr.Z[this.degreesOfFreedom - 1];
    const column = this.#qr.toNullSpace(this.#timesP(z));
    this.#reducedHessian.append(column.subarray(0, -1), column[column.length - 1]);
    this.#isMember[constraint] = 0;
    this.#edge = undefined;
  }

  /** There must be a degree of freedom. */
  edge(): Edge {
    this.#edge ??= this.#measureEdge();
    return this.#edge;
  }

  get isFlat(): boolean {
    return this.degreesOfFreedom > 0 && this.edge().isFlat;
  }

  /** −Z(ZᵀPZ)⁻¹Zᵀg: the step of the free variables to the minimum on this face. No direction may be flat. */
  newtonStep(gradient: Float64Array): Float64Array {
    const reduced = this.#qr.toNullSpace(gather(gradient, this.free));
    return this.#qr.fromNullSpace(this.#reducedHessian.solve(reduced).map((entry) => -entry));
  }

  /** The shortest step of the free variables that changes the set's rows by the given amounts. */
  correction(changes: Float64Array): Float64Array {
    return this.#qr.leastNorm(changes);
  }

  /** The multipliers λ of the set's rows that bring g + Cᵀλ nearest to zero on the free variables, and g + Cᵀλ. */
  balance(gradient: Float64Array): { multipliers: Float64Array; reduced: Float64Array } {
    const multipliers = this.#qr.leastSquares(gather(gradient, this.free)).map((entry) => -entry);
    const reduced = gradient.slice();
    const normals = this.rows.map((i) => this.#problem.C[i]);
    addCombination(reduced, multipliers, normals);
    return { multipliers, reduced };
  }

  #timesP(v: Float64Array): Float64Array {
    return this.#P ? this.#freeBlock.times(v) : new Float64Array(this.free.length);
  }

  #measureEdge(): Edge {
    const { free } = this;
    const direction = this.#qr.fromNullSpace(this.#reducedHessian.lastConjugate());
    let terms = 0;
    let stiffest = 0;
    free.forEach((j, k) => {
      const diagonal = Math.abs(this.#P?.[j][j] ?? 0);
      terms += diagonal * direction[k] ** 2;
      stiffest = Math.max(stiffest, diagonal);
    });
    const most = stiffest * dot(direction, direction);
    const noise = 4 * Math.sqrt(free.length + 4) * Number.EPSILON * terms + LEAK ** 2 * most;
    const pivot = this.lastPivot;
    if (pivot > DOUBTFUL_PIVOT * most) return { direction, curvature: pivot, noise, isFlat: false };

    const curvature = leadingDot(direction, this.#timesP(direction), free.length);
    const error = Math.abs(pivot - curvature);
    // To mend the pivot is to change an entry of LLᵀ, for good. So it may change by a rounding error only.
    const isMendable = error <= 64 * Number.EPSILON * stiffest;
    if (isMendable) this.#reducedHessian.lastPivot = curvature;
    return { direction, curvature, noise, isFlat: !(curvature > noise && (isMendable || error < curvature / 4)) };
  }
}
