// What crosses between threads. The pool passes a task on unread: only the worker's program knows the kinds.

import { type Diagnostic, SvmError, type SvmErrorCode } from "@svm/linalg";
import type { LoopMessage } from "@svm/model/internal";

/** A request that gets an answer. */
export interface Call {
  readonly kind: string;
}

/** Besides calls, a synchronous caller can ask a worker to help with a loop. */
export type WorkerRequest<Task extends Call> = Task | { readonly kind: "ping" } | LoopMessage;

export type WorkerReply =
  | { readonly kind: "progress"; readonly progress: unknown }
  | { readonly kind: "result"; readonly result: unknown }
  | { readonly kind: "error"; readonly error: PackedError };

export interface PackedError extends Diagnostic, Pick<SvmError, "rows" | "weights"> {
  readonly code: SvmErrorCode;
}

export function packError(error: unknown): PackedError {
  if (error instanceof SvmError) return { ...error, message: error.message };
  const isMemory = /memory(?! access)|allocation|array (buffer )?length/i.test(String(error));
  return isMemory
    ? { code: "TOO_LARGE", message: `The fit ran out of memory (${String(error)}). Use fewer rows.` }
    : { code: "WORKER_FAILED", message: `The fit failed unexpectedly: ${String(error)}` };
}

export function unpackError(packed: PackedError): SvmError {
  return new SvmError(packed.code, packed.finding ?? packed.message, packed);
}
