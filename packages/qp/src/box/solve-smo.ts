import { COUNT, checkOptions, FUNCTION, LIST, POSITIVE, SECONDS, toVector } from "@svm/linalg";
import { wasmSmo } from "../backends/wasm.js";
import { type BoxProblem, checkBoxProblem, isQuadraticTerm } from "../box-problem.js";
import type { SmoProgress, SmoStatus } from "../descent.js";
import { runSteps } from "../matrix.js";
import { type Optimality, optimalityAt } from "../optimality.js";
import { openEngine } from "../smo/engine.js";
import { solveBox } from "./solve.js";

/** For `solveSMO`. */
export interface SmoOptions {
  /** The KKT violation at which to stop, in the units of the gradient. 1e-3 unless given. */
  readonly tol?: number;
  /** A point to start from. It is moved to a feasible one first. */
  readonly warmStart?: ArrayLike<number>;
  /** The most pair steps: ten million, or a hundred per variable if that is more. */
  readonly maxIterations?: number;
  /** In seconds. */
  readonly timeLimit?: number;
  /** Called before each round. */
  readonly onProgress?: (progress: SmoProgress) => void;
}

/** What `solveSMO` found. Read `status` first. */
export interface SmoResult extends Optimality {
  readonly x: Float64Array;
  readonly status: SmoStatus;
  readonly iterations: number;
}

/** Solves a box problem. If P is not positive semidefinite, "optimal" means a KKT point, which may be only a local minimum. */
export function solveSMO(problem: BoxProblem, options: SmoOptions = {}): SmoResult {
  const started = performance.now();
  const rules = { tol: POSITIVE, warmStart: LIST, maxIterations: COUNT, timeLimit: SECONDS, onProgress: FUNCTION };
  const {
    tol = 1e-3,
    warmStart,
    maxIterations,
    timeLimit = Infinity,
    onProgress,
  } = checkOptions("solveSMO", options, rules);
  const checked = checkBoxProblem(problem);
  const { size } = checked.P;
  const start = warmStart ? toVector("warmStart", warmStart, size) : new Float64Array(size);
  const workingSetSize = (isQuadraticTerm(problem.P) ? problem.P.workingSetSize : undefined) ?? 512;
  const engine = openEngine(checked.P, size, checked.sums.length, { strategy: "fused", workingSetSize }, wasmSmo);
  try {
    const limits = { maxIterations, iterations: 0, deadline: started + 1000 * timeLimit, onProgress };
    const { x, gradient, status, iterations } = runSteps(
      solveBox(checked, { engine, method: "smo", tolerance: () => tol, start, ...limits }),
    );
    return { x, ...optimalityAt(checked, x, gradient), status, iterations };
  } finally {
    engine.release();
  }
}
