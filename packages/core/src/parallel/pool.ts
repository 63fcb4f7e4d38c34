// The one pool of workers. They start when work first needs them, never keep a process alive, and end when idle.
// No result waits on a worker that has not claimed work, so where workers cannot start the caller just does it all.

import type { MessagePort } from "node:worker_threads";
import type { ThreadPool } from "@svm/linalg/internal";
import { WORKER_SOURCE } from "../generated/worker.js";
import { availableThreads, canShareWork, nodeThreads } from "./host.js";
import type { WorkerRequest } from "./messages.js";

export interface PoolWorker {
  send(request: WorkerRequest, transfer?: MessagePort[]): void;
  stop(): void;
}

/** Ending idle workers frees the memory that they last shared. */
const IDLE_MS = 2000;
/** More threads than this only add memory, whatever was asked for. */
const MAX_THREADS = 256;

let workers: PoolWorker[] = [];
let idleTimer: ReturnType<typeof setTimeout> | undefined;

function startWorker(onError: () => void): PoolWorker {
  const node = nodeThreads();
  if (node) {
    // The parent's flags may name loaders or an input type, which mean nothing to a bundle.
    const worker = new node.Worker(WORKER_SOURCE, { eval: true, execArgv: [] }).on("error", onError);
    worker.unref();
    return { send: (request, transfer) => worker.postMessage(request, transfer), stop: () => void worker.terminate() };
  }
  const url = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
  const worker = new Worker(url);
  URL.revokeObjectURL(url);
  worker.onerror = (event): void => {
    event.preventDefault();
    onError();
  };
  return { send: (request) => worker.postMessage(request), stop: () => worker.terminate() };
}

function stopWorkers(): void {
  for (const worker of workers) worker.stop();
  workers = [];
}

/** Up to `count` workers: fewer if the host refuses to start them. */
export function hireWorkers(count: number): PoolWorker[] {
  try {
    while (workers.length < count) workers.push(startWorker(stopWorkers));
  } catch {
    // A permission model or a content security policy said no.
  }
  // A timer cannot fire during a synchronous call, so it never stops a worker that is needed.
  clearTimeout(idleTimer);
  idleTimer = setTimeout(stopWorkers, IDLE_MS);
  idleTimer.unref?.();
  return workers.slice(0, count);
}

/** The pool as the numerical packages see it, or `undefined` where the calling thread must work alone. */
export function poolOf(threads: number = availableThreads()): ThreadPool | undefined {
  if (threads === 1 || !canShareWork()) return undefined;
  const seats = Math.min(threads, MAX_THREADS);
  return {
    threads: seats,
    invite(invitation): void {
      for (const [k, worker] of hireWorkers(seats - 1).entries())
        worker.send({ kind: "crew", invitation, seat: k + 1 });
    },
  };
}
