import { COUNT, checkOptions, FUNCTION, LIST, POSITIVE, SECONDS, SvmError, toVector } from "@svm/linalg";
import { wasmSmo } from "../backends/wasm.js";
import { type BoxProblem, type CheckedBoxProblem, checkBoxProblem, isQuadraticTerm } from "../box-problem.js";
import type { BoxPoint, SmoProgress, SmoStatus } from "../descent.js";
import { runSteps } from "../matrix.js";
import { gradientAt, measurePoint, type Optimality, optimalityAt } from "../optimality.js";
import { USE_SIGNS, withSigns } from "../signs.js";
import { openEngine } from "../smo/engine.js";
import { solveBox } from "./solve.js";
import { makeFeasible } from "./start.js";

/** For `solveSMO`. */
export interface SmoOptions {
  /** The KKT violation at which to stop, in the units of the gradient. Unless given, it follows the problem's scale. */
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
  const { tol, warmStart, maxIterations, timeLimit = Infinity, onProgress } = checkOptions("solveSMO", options, rules);
  const checked = checkBoxProblem(problem);
  const { signs } = checked;
  if (!signs) refuseUnsignedDual(checked);
  const { size } = checked.P;
  const start = warmStart ? withSigns(toVector("warmStart", warmStart, size), signs) : new Float64Array(size);
  const workingSetSize = (isQuadraticTerm(problem.P) ? problem.P.workingSetSize : undefined) ?? 512;
  const tolerance = tol === undefined ? relativeTolerance(checked) : (): number => tol;
  const engine = openEngine(checked.P, size, checked.sums.length, { strategy: "fused", workingSetSize }, wasmSmo);
  try {
    const limits = { maxIterations, iterations: 0, deadline: started + 1000 * timeLimit, onProgress };
    const { x, gradient, status, iterations } = runSteps(
      solveBox(checked, { engine, method: "smo", tolerance, start, ...limits }),
    );
    const optimality = optimalityAt(checked, x, gradient);
    return { x: withSigns(x, signs), ...optimality, gradient: withSigns(gradient, signs), status, iterations };
  } finally {
    engine.release();
  }
}

/** An SVM's dual, which maximises Σ αᵢ over α ≥ 0, leaves only α = 0 if its sums lack the labels. That is never meant. */
function refuseUnsignedDual({ q, lower, upper, sums }: CheckedBoxProblem): void {
  const maximisesSum = q.length > 1 && q.every((slope, i) => slope === q[0] && slope < 0 && upper[i] > 0);
  if (!maximisesSum || lower.some((bound) => bound !== 0) || sums.some((sum) => sum !== 0)) return;
  const finding = "The variables are at least 0 and must add up to 0, so they could only all be 0.";
  throw new SvmError("INVALID_DATA", finding, [USE_SIGNS, { advice: "Or give another total", option: "sums" }]);
}

const DEFAULT_SHARE = 1e-5;

/**
 * A violation v leaves the objective about v‖x‖₁ above its minimum at worst, so it is compared with xᵀPx / ‖x‖₁. That
 * is too large where x is far from 0, and vanishes where Px does, so the violation at a cold start bounds it both ways.
 */
function relativeTolerance(problem: CheckedBoxProblem): (point: BoxPoint) => number {
  const { q } = problem;
  const start = new Float64Array(q.length);
  const first = makeFeasible(problem, start)
    ? measurePoint(problem, start, runSteps(gradientAt(problem, start))).violation
    : 0;
  return ({ x, gradient }) => {
    let curvature = 0;
    let length = 0;
    let largestTerm = 0;
    for (let i = 0; i < x.length; i++) {
      if (x[i] === 0) continue;
      curvature += x[i] * (gradient[i] - q[i]);
      length += Math.abs(x[i]);
      if (x[i] > problem.lower[i] && x[i] < problem.upper[i])
        largestTerm = Math.max(largestTerm, Math.abs(gradient[i]) + Math.abs(q[i]));
    }
    const scale = length > 0 ? Math.min(Math.max(Math.abs(curvature) / length, DEFAULT_SHARE * first), first) : first;
    return Math.max(DEFAULT_SHARE * scale, 64 * Number.EPSILON * largestTerm);
  };
}
