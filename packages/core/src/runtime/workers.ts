import type { Thread } from "@svm/model/internal";
import { availableThreads, canShareWork, MAX_THREADS, WorkerPool } from "@svm/model/internal";
import { WORKER_SOURCE } from "../generated/worker.js";

/** Workers that can take whole fits, besides helping with loops. */
export const WORKERS: WorkerPool = /* @__PURE__ */ new WorkerPool(WORKER_SOURCE);

/**
 * Resolves once a synchronous call on `threads` would find its workers running. A browser starts a worker through its
 * parent's event loop, so one that is first asked for during the call would arrive when the call is over.
 */
export async function wakeWorkers(threads: number = availableThreads()): Promise<void> {
  if (!canShareWork()) return;
  const wake = (thread: Thread): Promise<void> =>
    new Promise((resolve) => {
      thread.onFailure = (): void => resolve();
      thread.onReply = (): void => resolve(WORKERS.giveBack(thread));
      thread.send({ kind: "ping" });
    });
  const taken = Array.from({ length: Math.min(threads, MAX_THREADS) - 1 }, () => WORKERS.take());
  await Promise.all(taken.filter((thread) => thread !== undefined).map(wake));
}
