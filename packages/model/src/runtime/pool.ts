// A pool of workers. They start when work first needs them, never keep a process alive, and end when idle.
// A synchronous call waits only on work that a worker has claimed, so where none can start the caller does it all.

import type { LoopRequest, ThreadPool } from "@svm/linalg/internal";
import { ParallelLoop } from "@svm/linalg/internal";
import { canShareWork } from "./host.js";
import type { Thread } from "./threads.js";
import { startThread } from "./threads.js";

/** Ending idle workers frees the memory that they last shared. */
const IDLE_MS = 2000;
/** More threads than this only add memory, whatever was asked for. */
export const MAX_THREADS = 256;

/** Asks a worker to help with the loops of a synchronous call. Every worker's program takes it. */
export interface LoopMessage {
  readonly kind: "loops";
  readonly request: LoopRequest;
  readonly threadIndex: number;
}

export class WorkerPool {
  readonly #source: string;
  #idle: Thread[] = [];
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  /** `source` is the program that each worker runs. */
  constructor(source: string) {
    this.#source = source;
  }

  /** A worker of one's own, until it is given back or stopped. None if the host refuses to start one. */
  take(): Thread | undefined {
    try {
      return this.#idle.shift() ?? startThread(this.#source);
    } catch {
      return undefined;
    }
  }

  giveBack(thread: Thread): void {
    thread.hold(false);
    thread.onReply = undefined;
    thread.onFailure = (): void => {
      this.#idle = this.#idle.filter((other) => other !== thread);
    };
    this.#idle.push(thread);
    // A timer cannot fire during a synchronous call, so it never stops a worker that is needed.
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => {
      for (const idle of this.#idle.splice(0)) idle.stop();
    }, IDLE_MS);
    this.#idleTimer.unref?.();
  }

  /** Up to `count` workers for the length of a synchronous call. */
  start(count: number): Thread[] {
    const started = Array.from({ length: count }, () => this.take()).filter((thread) => thread !== undefined);
    const others = this.#idle.splice(0);
    for (const thread of started) this.giveBack(thread);
    this.#idle.push(...others);
    return started;
  }

  /** The pool as the numerical packages see it, or `undefined` where the calling thread must work alone. */
  forLoops(threads: number): ThreadPool | undefined {
    if (threads === 1 || !canShareWork()) return undefined;
    const broadcast = (request: LoopRequest): void => {
      for (const [k, worker] of this.start(threads - 1).entries()) {
        const message: LoopMessage = { kind: "loops", request, threadIndex: k + 1 };
        worker.send(message);
      }
    };
    return { threads, openLoop: (request, loops) => new ParallelLoop(broadcast, request, loops) };
  }
}
