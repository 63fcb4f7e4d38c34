import { describe, isRecord, SvmError } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { checkPositive } from "@svm/metrics/internal";

/** Where a model of two classes changes its prediction, in place of 0. */
export interface Threshold<L extends Label = Label> {
  readonly decision: number;
  /** The class that is looked for. It gets the rows whose decision is exactly the threshold. */
  readonly positive: L;
}

/** A decision, or a score that is higher for `positive`, as `chooseThreshold` gives it. */
export type ThresholdInput = number | { readonly threshold: number; readonly positive?: Label };

export function toThreshold<L extends Label>(given: ThresholdInput, classes: readonly L[]): Threshold<L> {
  if (classes.length !== 2)
    throw new SvmError("NOT_AVAILABLE", `A threshold is for 2 classes, and this model has ${classes.length}.`);
  const { threshold, positive = classes[1] } = isRecord(given) ? given : { threshold: given };
  if (typeof threshold !== "number" || !Number.isFinite(threshold))
    throw new SvmError(
      "INVALID_OPTION",
      `withThreshold takes a finite number, or what chooseThreshold returns, got ${describe(threshold)}.`,
    );
  return { decision: positive === classes[1] ? threshold : 0 - threshold, positive: checkPositive(positive, classes) };
}

export function labelAt<L extends Label>({ decision, positive }: Threshold<L>, classes: readonly L[], f: number): L {
  return f === decision ? positive : classes[Number(f > decision)];
}
