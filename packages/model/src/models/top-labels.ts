import { COUNT, describe, SvmError } from "@svm/linalg";
import type { Label } from "@svm/metrics";

/** A class and its score for one row. */
export interface RankedLabel<L extends Label = Label> {
  readonly label: L;
  readonly score: number;
}

export function checkTopCount(k: number): void {
  if (!COUNT.accepts(k))
    throw new SvmError("INVALID_OPTION", `predictTop: k must be ${COUNT.expected}, got ${describe(k)}.`);
}

/** The `k` highest scores. Of equal ones, the earlier in `order` comes first. */
export function topLabels<L extends Label>(
  labels: readonly L[],
  scores: ArrayLike<number>,
  k: number,
  order: Iterable<number> = labels.keys(),
): RankedLabel<L>[] {
  return [...order]
    .sort((a, b) => scores[b] - scores[a])
    .slice(0, k)
    .map((place) => ({ label: labels[place], score: scores[place] }));
}
