// One worker thread, the same in Node and in a browser.

import { locateNative } from "#native";
import { WORKER_SOURCE } from "../generated/worker.js";
import { nodeThreads } from "./host.js";
import type { WorkerReply, WorkerRequest } from "./messages.js";

export interface Thread {
  send(request: WorkerRequest): void;
  /** Whether it keeps a Node process alive. At first it does not. */
  hold(isHeld: boolean): void;
  stop(): void;
  onReply?: (reply: WorkerReply) => void;
  /** It could not start, or it died. */
  onFailure?: (cause: unknown) => void;
}

/** Throws where a permission model or a content security policy says no, or there are no workers. */
export function startThread(): Thread {
  const node = nodeThreads();
  if (node) {
    // Bun would parse the source as TypeScript, which not all minified JavaScript is.
    const program = `process.getBuiltinModule("node:vm").runInThisContext(${JSON.stringify(WORKER_SOURCE)})`;
    // The parent's flags may name loaders or an input type, which mean nothing to a bundle.
    const worker = new node.Worker(program, { eval: true, execArgv: [], workerData: locateNative() });
    const thread: Thread = {
      send: (request) => worker.postMessage(request),
      hold: (isHeld) => (isHeld ? worker.ref() : worker.unref()),
      stop: () => void worker.terminate(),
    };
    worker.on("message", (reply) => thread.onReply?.(reply));
    worker.on("error", (error) => thread.onFailure?.(error));
    worker.on("exit", (code) => thread.onFailure?.(`its worker ended with code ${code}`));
    worker.unref();
    return thread;
  }
  const url = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
  const worker = new Worker(url);
  URL.revokeObjectURL(url);
  const thread: Thread = {
    send: (request) => worker.postMessage(request),
    hold: () => {},
    stop: () => worker.terminate(),
  };
  worker.onmessage = (event): void => thread.onReply?.(event.data);
  worker.onerror = (event): void => {
    event.preventDefault();
    thread.onFailure?.(event.message);
  };
  return thread;
}
