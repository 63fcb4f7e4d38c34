import { sum } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import type { ClassifierState } from "@svm/model/internal";
import { positiveClass } from "@svm/model/internal";

/**
 * The logistic loss makes f the log-odds among classes as common as their weights make them. Taking off the logarithm of
 * the weights' ratio gives real rates. `counts` are the classes' sizes, and `weighted` the same with their weights.
 */
export function withRealRates<L extends Label>(
  state: ClassifierState<L>,
  counts: readonly number[],
  weighted: readonly number[],
): ClassifierState<L> {
  if (!state.machines.fields.sigmoid || counts.every((count, code) => count === weighted[code])) return state;
  const logOdds = (sizes: readonly number[], code: number): number =>
    Math.log(sizes[code] / (sum(sizes) - sizes[code]));
  const machines = state.machines.map((machine, index) => {
    const code = positiveClass(index, counts.length);
    const offset = logOdds(counts, code) - logOdds(weighted, code);
    // A stream may not have met the class yet.
    return machine.sigmoid && Number.isFinite(offset)
      ? { ...machine, sigmoid: { ...machine.sigmoid, offset } }
      : machine;
  });
  return { ...state, machines, byDecision: true };
}
