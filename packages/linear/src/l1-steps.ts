// Primal coordinate descent for the L1 penalty: steps in one weight at a time, and Newton steps in many together.

import { dot, gather, sum } from "@svm/linalg";
import type { Columns } from "./columns.js";
import { MAX_HALVINGS, solveLasso } from "./lasso.js";
import type { LinearProblem } from "./problem.js";

/** A step reads each value about as slowly as this many products in a Hessian. */
const VALUES_PER_VISIT = 8;

export class L1Steps {
  /** The columns' weights, and then the intercept's. */
  readonly #point: Float64Array;
  readonly weights: Float64Array;
  readonly #problem: LinearProblem;
  readonly #columns: Columns;
  /** 1 − t·f for each row. */
  readonly #misses: Float64Array;
  #visits = 0;

  constructor(problem: LinearProblem) {
    const { design } = problem;
    this.#problem = problem;
    this.#columns = design.byColumn(problem.intercept === "free");
    this.#point = new Float64Array(design.width + 1);
    this.weights = this.#point.subarray(0, design.width);
    this.#misses = new Float64Array(design.rows).fill(1);
  }

  /** For the rows as they were given. */
  get intercept(): number {
    const { weights } = this;
    return this.#point[weights.length] - dot(weights, this.#columns.shifts) - dot(weights, this.#problem.design.offset);
  }

  /** The values that were read, over the number stored. */
  get epochs(): number {
    return this.#visits / this.#columns.values.length;
  }

  decisions(): Float64Array {
    const { targets } = this.#problem;
    return this.#misses.map((miss, row) => targets[row] * (1 - miss));
  }

  /** Steps in these columns and then in the intercept. Returns their worst violation, each taken before its step. */
  pass(order: Int32Array): number {
    const worst = this.#step(order, 1);
    this.moveIntercept();
    return worst;
  }

  moveIntercept(): void {
    const { intercept } = this.#problem;
    if (intercept !== "none") this.#step(Int32Array.of(this.weights.length), +(intercept === "penalized"));
  }

  /** A proximal Newton step in these columns and the intercept together, solved until its violations are within `tolerance`. */
  newtonStep(active: Int32Array, tolerance: number): void {
    const { targets, costs, intercept } = this.#problem;
    const { starts, rows, values } = this.#columns;
    const misses = this.#misses;
    const chosen = intercept === "none" ? active : Int32Array.of(...active, this.weights.length);
    const start = gather(this.#point, chosen);
    const penalties = start.map((_, k) => +(k < active.length || intercept === "penalized"));
    const { hessian, gradient } = this.#quadraticModel(chosen);
    const goal = solveLasso(hessian, gradient, start, penalties, tolerance);
    const gains = new Float64Array(misses.length);
    for (const [k, column] of chosen.entries())
      for (let at = starts[column]; at < starts[column + 1]; at++)
        gains[rows[at]] += (goal[k] - start[k]) * targets[rows[at]] * values[at];
    for (let halvings = 0, share = 1; halvings < MAX_HALVINGS; halvings++, share /= 2) {
      const point = share === 1 ? goal : start.map((old, k) => old + share * (goal[k] - old));
      let rise = sum(point.map((weight, k) => penalties[k] * (Math.abs(weight) - Math.abs(start[k]))));
      for (let row = 0; row < misses.length; row++) {
        const before = Math.max(misses[row], 0);
        const after = Math.max(misses[row] - share * gains[row], 0);
        rise += costs[row] * (after - before) * (after + before);
      }
      if (rise > 0) continue;
      for (const [k, column] of chosen.entries()) this.#point[column] = point[k];
      for (let row = 0; row < misses.length; row++) misses[row] -= share * gains[row];
      return;
    }
  }

  /** The loss's derivatives in these columns. Only the rows inside their margin count. */
  #quadraticModel(chosen: Int32Array): { hessian: Float64Array; gradient: Float64Array } {
    const { targets, costs } = this.#problem;
    const { starts, rows, values } = this.#columns;
    const misses = this.#misses;
    const size = chosen.length;
    const [hessian, gradient] = [new Float64Array(size * size), new Float64Array(size)];
    const stored = chosen.reduce((total, column) => total + starts[column + 1] - starts[column], 0);
    const [keptRows, keptValues, ends] = [new Int32Array(stored), new Float64Array(stored), new Int32Array(size)];
    const scattered = new Float64Array(misses.length);
    for (let j = 0, count = 0; j < size; j++) {
      const first = count;
      for (let at = starts[chosen[j]]; at < starts[chosen[j] + 1]; at++) {
        const row = rows[at];
        if (misses[row] <= 0) continue;
        keptRows[count] = row;
        keptValues[count++] = values[at];
        scattered[row] = 2 * costs[row] * values[at];
        gradient[j] -= scattered[row] * targets[row] * misses[row];
      }
      ends[j] = count;
      for (let i = 0, at = 0; i <= j; i++) {
        let product = 0;
        for (const end = ends[i]; at < end; at++) product += keptValues[at] * scattered[keptRows[at]];
        hessian[i * size + j] = hessian[j * size + i] = product;
      }
      for (let at = first; at < count; at++) scattered[keptRows[at]] = 0;
      this.#visits += count / VALUES_PER_VISIT;
    }
    return { hessian, gradient };
  }

  #step(order: Int32Array, penalty: number): number {
    const { design, targets, costs } = this.#problem;
    const columns = this.#columns;
    for (let k = 0; k < order.length; k++) this.#visits += columns.starts[order[k] + 1] - columns.starts[order[k]];
    const state = { columns, targets, costs, point: this.#point, misses: this.#misses };
    return design.loops.stepColumns(state, order, penalty);
  }
}
