import type { LossName } from "@svm/linear";
import type { LossTerms, RowLoops, StoredRows, SweepArrays, Sweeper } from "@svm/linear/internal";
import {
  type Addon,
  allocating,
  type MatrixArguments,
  NO_INDICES,
  type OutOfMemory,
  type TermArguments,
} from "./addon.js";

// In the order of cpp/linear_loops.h.
const LOSSES: readonly LossName[] = ["hinge", "squaredHinge", "log", "epsilonInsensitive", "squaredEpsilonInsensitive"];
const SWEEP_CHANGED = ["total", "alongMean", "gap", "worst"] as const;
const SWEEP_FIXED = ["anchor", "rho", "settledAt", "epsilon", "softness", "isSigned", "meanNorm"] as const;
const SWEEP_SCALARS = [...SWEEP_CHANGED, ...SWEEP_FIXED];
const SGD_SCALARS = [
  ...["scale", "scaleSum", "intercept", "interceptSum", "mass", "seen"],
  ...["total", "alongMean", "correctionTotal", "correctionAlongMean"],
  ...["lambda", "rowNorm", "meanNorm", "epochWeight"],
  ...["interceptShare", "interceptStep", "smallScale", "loss", "schedule"],
] as const;

function termArguments({ targets, costs, loss }: LossTerms): TermArguments {
  return [costs.length, LOSSES.indexOf(loss.name), loss.epsilon, targets, costs];
}

export function nativeLinear(addon: Addon, outOfMemory: OutOfMemory, stored: StoredRows, threads: number): RowLoops {
  const { rows, width, values, indptr = NO_INDICES, indices = NO_INDICES } = stored;
  const X: MatrixArguments = [rows, width, values, indptr, indices];
  return {
    backend: "native",
    gramCost: stored.indptr ? 1 / 3 : 1 / 40,
    multiply: (listed, v, shift, out) => addon.multiply(threads, ...X, listed, v, shift, out),
    addRows: (listed, factors, v) => allocating(outOfMemory, () => addon.addRows(threads, ...X, listed, factors, v)),
    measure(mean, meanDots, norms): ReturnType<RowLoops["measure"]> {
      const facts = new Float64Array(2);
      addon.measure(threads, ...X, mean, meanDots, norms, facts);
      return { total: facts[0], largest: facts[1] };
    },
    gram(weights): Float64Array {
      const out = new Float64Array((width + 1) ** 2);
      allocating(outOfMemory, () => addon.gram(threads, ...X, weights, out));
      return out;
    },
    totalLoss: (terms, decisions) => addon.totalLoss(threads, ...termArguments(terms), decisions),
    totalGain: (terms, beta) => addon.totalGain(threads, ...termArguments(terms), beta),
    totalSlope: (terms, decisions, shift) => addon.totalSlope(threads, ...termArguments(terms), decisions, shift),
    takeExcess: (...given) => addon.takeExcess(rows, ...given),
    settle: (terms, ...rest) => addon.settle(...termArguments(terms), ...rest),
    keepUnsettled: (...given) => addon.keepUnsettled(rows, ...given),
    shuffle: addon.shuffle,
    smooth: (terms, { centre, decisions, change, beta, curvature }, sigma, step) =>
      addon.smooth(threads, ...termArguments(terms), centre, decisions, change, beta, curvature, sigma, step),
    sweeper: (arrays) => sweeper(addon, X, arrays),
    stepColumns({ columns, targets, costs, point, misses }, order, penalty): number {
      const transposed: MatrixArguments = [width + 1, rows, columns.values, columns.starts, columns.rows];
      return addon.stepColumns(...transposed, order, targets, costs, point, misses, penalty);
    },
    learn(scalars, { targets, weights, norms, meanDots, v, correction, dualSums }, order): number {
      const numbers = Float64Array.from(SGD_SCALARS, (name) => scalars[name]);
      const done = addon.learn(...X, order, targets, weights, norms, meanDots, v, correction, dualSums, numbers);
      for (const [k, name] of SGD_SCALARS.entries()) scalars[name] = numbers[k];
      return done;
    },
    release(): void {},
  };
}

function sweeper(addon: Addon, X: MatrixArguments, arrays: SweepArrays): Sweeper {
  const { targets, costs, norms, meanDots, beta, sum, isSettled } = arrays;
  const numbers = new Float64Array(SWEEP_SCALARS.length);
  return {
    arrays,
    sweep(order, scalars): void {
      for (let k = 0; k < numbers.length; k++) numbers[k] = scalars[SWEEP_SCALARS[k]];
      addon.sweep(...X, order, targets, costs, norms, meanDots, beta, sum, isSettled, numbers);
      for (let k = 0; k < SWEEP_CHANGED.length; k++) scalars[SWEEP_CHANGED[k]] = numbers[k];
    },
    release(): void {},
  };
}
