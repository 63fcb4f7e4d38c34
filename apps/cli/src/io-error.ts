import { getSystemErrorMap } from "node:util";
import { SvmError } from "@svm/core";

export function ioError(action: string, error: unknown): SvmError {
  const { errno, message } = error as NodeJS.ErrnoException;
  return new SvmError("IO_ERROR", `cannot ${action}: ${getSystemErrorMap().get(errno ?? 0)?.[1] ?? message}.`);
}
