import type { Rule } from "@svm/linalg";
import { isRecord } from "@svm/linalg";

export const SIGNAL: Rule = {
  expected: "an AbortSignal",
  accepts: (value) => isRecord(value) && typeof value.throwIfAborted === "function",
};

/** Lets timers and input in, between pieces of work on the calling thread. */
export async function pause(signal: AbortSignal | undefined): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve));
  signal?.throwIfAborted();
}
