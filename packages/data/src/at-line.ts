// Errors and warnings about one line of a file.

import { type Remedy, SvmError, warning } from "@svm/linalg";

export function lineError(line: number, cause: string, ...remedies: Remedy[]): SvmError {
  return new SvmError("INVALID_FILE", `line ${line}: ${cause}`, { line, remedies });
}

export function lineWarning(
  code: string,
  line: number,
  cause: string,
  ...remedies: Remedy[]
): ReturnType<typeof warning> {
  return { ...warning(code, `line ${line}: ${cause}`, ...remedies), line };
}
