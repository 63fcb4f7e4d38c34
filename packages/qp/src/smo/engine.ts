import type { OpenState, SmoBackend } from "../backends/backend.js";
import type { StateShape } from "../backends/state.js";
import type { SolverMatrix } from "../matrix.js";
import { Block, strideOf } from "./block.js";

/**
 * "fused": each round computes the block of a small working set, and then a product that stores no value.
 * "cached": the working set is every active variable, and its rows are computed when needed, `rowBatch` at a time, and
 * kept. `valueCost` is the nanoseconds that one value of P takes.
 */
export type SmoPlan =
  | { readonly strategy: "fused"; readonly workingSetSize: number }
  | { readonly strategy: "cached"; readonly cacheRows: number; readonly rowBatch: number; readonly valueCost: number };

/** SMO's memory and loops for one matrix. Problems that are solved one after another on it share its cached rows. */
export interface SmoEngine extends OpenState {
  readonly plan: SmoPlan;
  readonly stepCost: number;
  readonly block: Block;
}

export type ProblemShape = Pick<StateShape, "precision" | "variables" | "groups">;

export function stateShapeOf({ precision, variables, groups }: ProblemShape, plan: SmoPlan): StateShape {
  const capacity = plan.strategy === "cached" ? variables : Math.min(variables, Math.max(plan.workingSetSize, 2));
  const rows =
    plan.strategy === "cached" ? Math.min(Math.max(plan.cacheRows, 4 * plan.rowBatch, 32), capacity) : capacity;
  return { precision, variables, groups, capacity, matrixLength: rows * strideOf(capacity) };
}

export function openEngine(
  P: SolverMatrix,
  variables: number,
  groups: number,
  plan: SmoPlan,
  backend: SmoBackend,
): SmoEngine {
  const shape = stateShapeOf({ precision: P.precision, variables, groups }, plan);
  const opened = backend.open(shape, P.heap);
  const block = new Block(P, opened.state, shape.matrixLength, plan.strategy === "cached" ? plan.rowBatch : undefined);
  return { ...opened, plan, stepCost: backend.stepCost, block };
}
