// Asynchronous work on a worker of one's own. An abort ends the worker, which stops any loop at once.

import type { Thread } from "@svm/model/internal";
import { availableThreads } from "@svm/model/internal";
import { type Call, packError, unpackError, type WorkerReply } from "./messages.js";
import { WORKERS } from "./workers.js";

export interface OwnWorker<Task extends Call> {
  /** One call at a time. An exception from `onProgress` ends it. */
  call<Result, Progress>(call: Task, onProgress?: (progress: Progress) => void): Promise<Result>;
}

let inUse = 0;
const waiting = new Set<() => void>();

/** Resolves with what `listen` gives, unless the signal comes first. */
function untilAborted<Value>(
  signal: AbortSignal | undefined,
  listen: (resolve: (value: Value) => void, reject: (error: unknown) => void) => void,
): Promise<Value> {
  let onAbort = (): void => {};
  return new Promise<Value>((resolve, reject) => {
    signal?.throwIfAborted();
    onAbort = (): void => reject(signal?.reason);
    signal?.addEventListener("abort", onAbort);
    listen(resolve, reject);
  }).finally(() => signal?.removeEventListener("abort", onAbort));
}

function exchange<Result, Progress>(
  thread: Thread,
  call: Call,
  signal: AbortSignal | undefined,
  onProgress?: (progress: Progress) => void,
): Promise<Result> {
  return untilAborted<Result>(signal, (resolve, reject) => {
    thread.onFailure = (cause): void => reject(unpackError(packError(cause)));
    thread.onReply = (message): void => {
      const reply = message as WorkerReply;
      try {
        if (reply.kind === "result") resolve(reply.result as Result);
        else if (reply.kind === "error") reject(unpackError(reply.error));
        else if (!signal?.aborted) onProgress?.(reply.progress as Progress);
      } catch (error) {
        thread.onReply = undefined;
        reject(error);
      }
    };
    thread.send(call);
  });
}

/**
 * Runs `work` with a worker, or with `undefined` where none can start. Past twice `threads` workers at a time, it waits
 * its turn, since a thousand fits in one `Promise.all` must not start a thousand threads.
 */
export async function withWorker<Task extends Call, Result>(
  threads: number | undefined,
  signal: AbortSignal | undefined,
  work: (worker: OwnWorker<Task> | undefined) => Promise<Result>,
): Promise<Result> {
  while (inUse >= 2 * Math.max(threads ?? 1, availableThreads()))
    await untilAborted<void>(signal, (resolve) => waiting.add(resolve));
  signal?.throwIfAborted();
  inUse++;
  const thread = WORKERS.take();
  try {
    thread?.hold(true);
    const answers = thread && (await exchange(thread, { kind: "ping" }, signal).catch(() => signal?.throwIfAborted()));
    if (!thread || !answers) return await work(undefined);
    const result = await work({ call: (call, onProgress) => exchange(thread, call, signal, onProgress) });
    WORKERS.giveBack(thread);
    return result;
  } catch (error) {
    thread?.stop();
    throw error;
  } finally {
    inUse--;
    for (const wake of waiting) wake();
    waiting.clear();
  }
}
