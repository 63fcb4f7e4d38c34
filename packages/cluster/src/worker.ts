import { setMaxListeners } from "node:events";
import { Worker } from "bullmq";
import { tryCleanup, unlessAborted } from "./abort.js";
import { type Connection, connect } from "./connection.js";
import { DataCache } from "./data-cache.js";
import { sendHeartbeat } from "./heartbeat.js";
import { checkWorkerOptions, type WorkerOptions } from "./options.js";
import { checkThreads, processJob } from "./processor.js";
import { MAX_STALLS, QUEUE, QUEUE_OPTIONS, VERSION } from "./protocol.js";
import { redisFailure } from "./redis-errors.js";

/** Runs the tasks of searches. It resolves once `signal` has stopped it, and rejects if Redis stays unusable. */
export async function runWorker(options: WorkerOptions): Promise<void> {
  const checked = checkWorkerOptions(options);
  const { address, threads, cacheMb, lockSeconds, onNotice } = checked;
  let connection: Connection | undefined;
  let worker: Worker | undefined;
  let lastMessage = "";
  const onError = (error: unknown): void => {
    connection?.onError(error);
    const { message } = redisFailure(address, error);
    if (message !== lastMessage && !connection?.signal.aborted) onNotice(message);
    lastMessage = message;
  };
  try {
    connection = await connect(checked, sendHeartbeat);
    const { redis, signal } = connection;
    // Every running task listens to this signal.
    setMaxListeners(0, signal);
    await checkThreads(signal);
    const context = { redis, cache: new DataCache(cacheMb * 2 ** 20), threads, signal, onNotice, onError };
    worker = new Worker(QUEUE, (job) => processJob(job, context), {
      ...QUEUE_OPTIONS,
      connection: redis,
      autorun: false,
      concurrency: threads,
      lockDuration: Math.ceil(lockSeconds * 1000),
      stalledInterval: Math.ceil(lockSeconds * 250),
      maxStalledCount: MAX_STALLS,
      removeOnComplete: { count: 0 },
      removeOnFail: { count: 0 },
      // These two are short, because BullMQ's timers for them keep the process alive after a stop.
      drainDelay: 1,
      runRetryDelay: 1000,
    }).on("error", onError);
    await unlessAborted(worker.waitUntilReady(), signal);
    onNotice(`Ready for tasks from ${address.name}, ${threads} at a time. Version ${VERSION}.`);
    await unlessAborted(worker.run(), signal);
  } catch (error) {
    if (!checked.signal?.aborted) throw redisFailure(address, error);
  } finally {
    // `pause` waits until the tasks are back in the queue. A graceful `close` would too, but could not then be forced.
    if (worker && connection?.redis.status === "ready") await tryCleanup(worker.pause());
    if (worker) await tryCleanup(worker.close(true));
    connection?.close();
  }
}
