import { gather } from "@svm/linalg";
import { isSettled } from "../backends/plain-select.js";
import type { State } from "../backends/state.js";
import type { CheckedBoxProblem } from "../box-problem.js";
import { addProduct, rowsOf, type Steps } from "../matrix.js";

/** Variables that were set aside together, and the variables that were still active then, with their values. */
interface Layer {
  readonly shrunk: Int32Array;
  readonly stayed: Int32Array;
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
  readonly #state: State;
  #layers: Layer[] = [];

  constructor(problem: CheckedBoxProblem, state: State) {
    this.#problem = problem;
    this.#state = state;
    this.#activateAll();
  }

  get isShrunk(): boolean {
    return this.#layers.length > 0;
  }

  shrink(): void {
    const state = this.#state;
    const { active, activeStarts, leastRising, mostFalling } = state;
    const shrunk = new Int32Array(this.count);
    let [staying, settled] = [0, 0];
    for (let group = 0, k = 0; group < leastRising.length; group++) {
      for (const end = activeStarts[group + 1]; k < end; k++) {
        if (isSettled(state, active[k], leastRising[group], mostFalling[group])) shrunk[settled++] = active[k];
        else active[staying++] = active[k];
      }
      activeStarts[group + 1] = staying;
    }
    const stayed = this.#listRows(staying);
    this.#layers.push({ shrunk: shrunk.subarray(0, settled), stayed, before: gather(state.x, stayed) });
  }

  /** Makes every variable active, and its gradient current. */
  *restore(): Steps<void> {
    if (!this.isShrunk) return;
    const { x, gradient } = this.#state;
    for (const layer of this.#layers)
      yield* addProduct(this.#problem.P, changesSince(layer, x), gradient, layer.shrunk);
    this.#layers = [];
    this.#activateAll();
  }

  #activateAll(): void {
    const { groups } = this.#problem;
    const { active, activeStarts } = this.#state;
    // A counting sort by group.
    activeStarts.fill(0);
    for (let i = 0; i < groups.length; i++) activeStarts[groups[i]]++;
    for (let group = 1; group < activeStarts.length; group++) activeStarts[group] += activeStarts[group - 1];
    for (let i = groups.length - 1; i >= 0; i--) active[--activeStarts[groups[i]]] = i;
    this.#listRows(groups.length);
  }

  #listRows(count: number): Int32Array {
    const { P, q } = this.#problem;
    const variables = this.#state.active.slice(0, count);
    const { rows, places } = rowsOf(P.size, variables, q.length > P.size);
    this.#state.places.set(places);
    [this.count, this.rows] = [count, rows];
    return variables;
  }
}

function changesSince({ stayed, before }: Layer, x: Float64Array): Float64Array {
  const changes = new Float64Array(x.length);
  for (let k = 0; k < stayed.length; k++) changes[stayed[k]] = x[stayed[k]] - before[k];
  return changes;
}
