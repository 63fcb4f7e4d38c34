import { type MachineSample, spread } from "../models/sample.js";
import type { TrainingJob } from "./job.js";

/**
 * A warm start's coefficients for this sample. If C has changed and most of them were at their bound, they all follow
 * it, since each would otherwise take a step of its own to get there. If most were free, C hardly mattered.
 */
export function startOf(
  { warmStarts, formulation }: TrainingJob,
  { index, members, weights }: MachineSample,
): Float64Array | undefined {
  if (!warmStarts) return undefined;
  const before = warmStarts[index];
  const coef = spread(before, members);
  if (!("C" in formulation)) return coef;
  let bounded = 0;
  for (let k = 0; k < coef.length; k++) if (Math.abs(coef[k]) === before.C * weights[k]) bounded++;
  if (bounded <= before.coef.length / 2) return coef;
  return coef.map((value, k) =>
    Math.abs(value) === before.C * weights[k]
      ? Math.sign(value) * formulation.C * weights[k]
      : (value / before.C) * formulation.C,
  );
}
