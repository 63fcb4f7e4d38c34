import { gather, nonZeros } from "@svm/linalg";
import { pairPlace } from "../multiclass/pairs.js";
import { Machines } from "../state/machine.js";
import type { ModelState } from "../state/state.js";

/**
 * A state whose one machine gives the decision for a class or a label. Where there is a machine for each pair of
 * classes, that is the mean of the class's decisions against each of the others.
 */
export function decisionFor(state: ModelState, code: number): ModelState {
  const { machines, supportIndices } = state;
  if (machines.length === 1) return state;
  if (state.kind !== "classifier" || state.form === "linear")
    return { ...state, machines: Machines.from([machines.at(code)]) };
  const { length } = state.classes;
  const sums = new Float64Array(supportIndices.length);
  let intercept = 0;
  for (let other = 0; other < length; other++) {
    if (other === code) continue;
    const pair = machines.at(pairPlace(code, other, length));
    const share = Math.sign(code - other) / (length - 1);
    for (const [k, vector] of pair.support.entries()) sums[vector] += share * pair.coef[k];
    intercept += share * pair.intercept;
  }
  const support = nonZeros(sums);
  const coef = gather(sums, support);
  // A reduced set's coefficients need not add up to 0.
  const total = state.hasRows ? 0 : coef.reduce((sum, value) => sum + value, 0);
  return { ...state, machines: Machines.from([{ ...machines.at(0), support, coef, intercept, total }]) };
}
