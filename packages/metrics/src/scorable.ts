import { SvmError } from "@svm/linalg";

export function checkScorable(rows: number): number {
  if (rows === 0) throw new SvmError("INVALID_DATA", "X has no rows, so there is nothing to score.");
  return rows;
}
