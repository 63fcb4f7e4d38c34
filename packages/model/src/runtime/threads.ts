// One worker thread, the same in Node and in a browser.

import { locateNative } from "#native";
import { nodeThreads } from "./host.js";

export interface Thread {
  send(request: { readonly kind: string }): void;
  /** Whether it keeps a Node process alive. At first it does not. */
  hold(isHeld: boolean): void;
  stop(): void;
  onReply?: (reply: unknown) => void;
  /** It could not start, or it died. */
  onFailure?: (cause: unknown) => void;
}

/** Throws where a permission model or a content security policy says no, or there are no workers. */
export function startThread(source: string): Thread {
  const node = nodeThreads();
  if (node) {
    // Bun would parse the source as TypeScript, which not all minified JavaScript is.
    const program = `process.getBuiltinModule("node:vm").runInThisContext(${JSON.stringify(source)})`;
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
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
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
