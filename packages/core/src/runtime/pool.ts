// The one pool of workers. They start when work first needs them, never keep a process alive, and end when idle.
// A synchronous call waits only on work that a worker has claimed, so where none can start the caller does it all.

import { type LoopRequest, ParallelLoop, type ThreadPool } from "@svm/linalg/internal";
import { availableThreads, canShareWork } from "./host.js";
import { startThread, type Thread } from "./threads.js";

/** Ending idle workers frees the memory that they last shared. */
const IDLE_MS = 2000;
/** More threads than this only add memory, whatever was asked for. */
export const MAX_THREADS = 256;

let idle: Thread[] = [];
let idleTimer: ReturnType<typeof setTimeout> | undefined;

function stopIdle(): void {
  for (const thread of idle.splice(0)) thread.stop();
}

/** A timer cannot fire during a synchronous call, so it never stops a worker that is needed. */
function restartTimer(): void {
  clearTimeout(idleTimer);
  idleTimer = setTimeout(stopIdle, IDLE_MS);
  idleTimer.unref?.();
}

export function returnWorker(thread: Thread): void {
  thread.hold(false);
  thread.onReply = undefined;
  thread.onFailure = (): void => {
    idle = idle.filter((other) => other !== thread);
  };
  idle.push(thread);
  restartTimer();
}

/** A worker of one's own, until it is returned or stopped. None if the host refuses to start one. */
export function takeWorker(): Thread | undefined {
  try {
    return idle.shift() ?? startThread();
  } catch {
    return undefined;
  }
}

/** Up to `count` workers for the length of a synchronous call. */
export function startWorkers(count: number): Thread[] {
  const started = Array.from({ length: count }, takeWorker).filter((thread) => thread !== undefined);
  const others = idle.splice(0);
  started.forEach(returnWorker);
  idle.push(...others);
  return started;
}

/**
 * Resolves once a synchronous call on `threads` would find its workers running. A browser starts a worker through its
 * parent's event loop, so one that is first asked for during the call would arrive when the call is over.
 */
export async function wakeWorkers(threads: number = availableThreads()): Promise<void> {
  if (!canShareWork()) return;
  const wake = (thread: Thread): Promise<void> =>
    new Promise((resolve) => {
      thread.onFailure = (): void => resolve();
      thread.onReply = (): void => resolve(returnWorker(thread));
      thread.send({ kind: "ping" });
    });
  const taken = Array.from({ length: Math.min(threads, MAX_THREADS) - 1 }, takeWorker);
  await Promise.all(taken.filter((thread) => thread !== undefined).map(wake));
}

/** The pool as the numerical packages see it, or `undefined` where the calling thread must work alone. */
export function poolOf(threads: number): ThreadPool | undefined {
  if (threads === 1 || !canShareWork()) return undefined;
  const broadcast = (request: LoopRequest): void => {
    for (const [k, worker] of startWorkers(threads - 1).entries())
      worker.send({ kind: "loops", request, threadIndex: k + 1 });
  };
  return { threads, openLoop: (request, loops) => new ParallelLoop(broadcast, request, loops) };
}
