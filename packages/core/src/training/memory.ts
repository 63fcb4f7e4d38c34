import type * as Os from "node:os";
import { type Remedy, SvmError } from "@svm/linalg";
import { askNode } from "@svm/linalg/internal";

/** Below this, asking costs more than it could save. */
const SMALL_BYTES = 2 ** 27;

/**
 * Refuses what the machine, or the container, can never hold. An operating system may grant such a request and end the
 * process once the memory is used. A browser does not say how much it has, and refuses the request itself.
 */
export function checkMemory(bytes: number, what: string, remedies: Remedy[]): void {
  if (bytes < SMALL_BYTES) return;
  const left = askNode("node:os", memoryLeft) ?? Infinity;
  if (bytes <= left) return;
  const [needed, free] = [bytes, Math.max(left, 0)].map((size) => Math.round(size / 2 ** 20));
  throw new SvmError("TOO_LARGE", `${what} needs ${needed} MB of memory, and at most ${free} MB are left.`, remedies);
}

/** A runtime that imitates Node gives 0 for what it does not know. */
function memoryLeft(os: typeof Os): number {
  const host = globalThis.process;
  return Math.min(host.constrainedMemory() || Infinity, os.totalmem() || Infinity) - host.memoryUsage.rss();
}
