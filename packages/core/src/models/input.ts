// A model takes the same rows as a pipeline step, and checks them in the same way.

import { SvmError } from "@svm/linalg";

export type { Rows } from "@svm/features";
export { toFittedWidth, toTrainingMatrix } from "@svm/features/internal";

export function checkScorable(rows: number): number {
  if (rows === 0) throw new SvmError("INVALID_DATA", "X has no rows, so there is nothing to score.");
  return rows;
}
