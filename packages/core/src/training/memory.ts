import { type Remedy, SvmError } from "@svm/linalg";

/** Below this, asking costs more than it could save. */
const SMALL_BYTES = 2 ** 27;

/**
 * Refuses what the machine, or the container, can never hold. An operating system may grant such a request and end the
 * process once the memory is used. A browser does not say how much it has, and refuses the request itself.
 */
export function checkMemory(bytes: number, what: string, remedies: Remedy[]): void {
  const host = globalThis.process;
  if (bytes < SMALL_BYTES || !host?.getBuiltinModule) return;
  const left =
    Math.min(host.constrainedMemory() || Infinity, host.getBuiltinModule("node:os").totalmem()) -
    host.memoryUsage.rss();
  if (bytes <= left) return;
  const [needed, free] = [bytes, Math.max(left, 0)].map((size) => Math.round(size / 2 ** 20));
  throw new SvmError("TOO_LARGE", `${what} needs ${needed} MB of memory, and at most ${free} MB are left.`, remedies);
}
