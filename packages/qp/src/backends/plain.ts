// SMO's loops in TypeScript alone, for engines without WebAssembly SIMD. They also say what the other back ends compute.

import type { SmoBackend } from "./backend.js";
import { findExtremes, select, shrink } from "./plain-select.js";
import { takeSteps } from "./plain-steps.js";
import { MOVED, SET_SIZE, type State } from "./state.js";
import { workspaces } from "./workspaces.js";

function finish({ header, set, setX, x, moved, changes }: State): void {
  let count = 0;
  for (let k = 0; k < header[SET_SIZE]; k++) {
    if (setX[k] === x[set[k]]) continue;
    moved[count] = k;
    changes[count++] = setX[k] - x[set[k]];
    x[set[k]] = setX[k];
  }
  header[MOVED] = count;
}

function combineRows({ header, totals, moved, changes, rowAt, matrix }: State): void {
  const size = header[SET_SIZE];
  totals.fill(0, 0, size);
  for (let j = 0; j < header[MOVED]; j++) {
    for (let k = 0, row = rowAt[moved[j]]; k < size; k++) totals[k] += changes[j] * matrix[row + k];
  }
}

function addTotals({ gradient, active, activeStarts, totals, places }: State): void {
  for (let k = 0, end = activeStarts[activeStarts.length - 1]; k < end; k++) gradient[active[k]] += totals[places[k]];
}

export const plainSmo: SmoBackend = {
  // That of WebAssembly, so that a fit takes the same steps on both.
  stepCost: 0.8,
  open(shape) {
    const { state, release } = workspaces.state(shape, () => 0);
    return {
      state,
      release,
      loops: {
        findExtremes: () => findExtremes(state),
        shrink: () => shrink(state),
        select: (keep, salt, violation, unit) => select(state, keep, salt, violation, unit),
        takeSteps: (tolerance, maxSteps, unit, floor) => takeSteps(state, tolerance, maxSteps, unit, floor),
        finish: () => finish(state),
        combineRows: () => combineRows(state),
        addTotals: () => addTotals(state),
      },
    };
  },
  openBatch: () => undefined,
};
