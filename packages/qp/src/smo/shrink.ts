import { range } from "@svm/linalg";
import type { OpenState } from "../backends/backend.js";
import type { CheckedBoxProblem } from "../box-problem.js";
import { changedRows, rowsOf, type Steps } from "../matrix.js";

/** Variables that were set aside together, and the point at that time. */
interface Layer {
  readonly shrunk: Int32Array;
  readonly before: Float64Array;
}

/**
 * The variables that SMO is working on. Shrinking sets aside those that sit at a bound and are pushed against it. Their
 * gradient goes stale, and is caught up later from the net change of the others, which is never more work than following
 * each step.
 */
export class ActiveVariables {
  count = 0;
  /** The distinct rows of P that they stand for. */
  rows: Int32Array = new Int32Array(0);
  readonly #problem: CheckedBoxProblem;
  readonly #open: OpenState;
  #layers: Layer[] = [];

  constructor(problem: CheckedBoxProblem, open: OpenState) {
    this.#problem = problem;
    this.#open = open;
    this.#activateAll();
  }

  get isShrunk(): boolean {
    return this.#layers.length > 0;
  }

  shrink(): void {
    const { state, loops } = this.#open;
    loops.shrink();
    const staying = state.activeStarts[state.leastRising.length];
    this.#layers.push({ shrunk: state.scratch.slice(0, this.count - staying), before: state.x.slice() });
    this.#listRows(staying);
  }

  /** Makes every variable active, and its gradient current. */
  *restore(): Steps<void> {
    if (!this.isShrunk) return;
    const [{ state, loops }, { P }] = [this.#open, this.#problem];
    for (const { shrunk, before } of this.#layers) {
      const { columns, weights } = changedRows(P.size, state.x, before);
      if (columns.length === 0) continue;
      // The layer stands in for the active variables while it is caught up.
      state.active.set(shrunk);
      state.activeStarts.fill(shrunk.length, 1);
      this.#listRows(shrunk.length);
      yield P.product(this.rows, columns, weights, state.totals);
      loops.addTotals();
    }
    this.#layers = [];
    this.#activateAll();
  }

  #activateAll(): void {
    const { groups, sums } = this.#problem;
    const { active, activeStarts } = this.#open.state;
    if (sums.length === 1) {
      active.set(range(groups.length));
      activeStarts.set([0, groups.length]);
    } else sortByGroup(groups, active, activeStarts);
    this.#listRows(groups.length);
  }

  #listRows(count: number): void {
    const [{ P, q }, { state }] = [this.#problem, this.#open];
    const { rows, places } = rowsOf(P.size, state.active.slice(0, count), q.length > P.size);
    state.places.set(places);
    [this.count, this.rows] = [count, rows];
  }
}

/** A counting sort. */
function sortByGroup(groups: Int32Array, sorted: Int32Array, starts: Int32Array): void {
  starts.fill(0);
  for (let i = 0; i < groups.length; i++) starts[groups[i]]++;
  for (let group = 1; group < starts.length; group++) starts[group] += starts[group - 1];
  for (let i = groups.length - 1; i >= 0; i--) sorted[--starts[groups[i]]] = i;
}
