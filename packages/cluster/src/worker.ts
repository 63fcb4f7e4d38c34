import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import { COUNT, counted, FUNCTION, NON_NEGATIVE } from "@svm/linalg/internal";
import { Worker } from "bullmq";
import { redisFailure } from "./address.js";
import { DataCache } from "./data-cache.js";
import { type Client, type Link, openLink } from "./link.js";
import { checkLinkOptions, DURATION, type LinkOptions } from "./options.js";
import { perform, withThread } from "./perform.js";
import { HEARTBEATS, MAX_STALLS, QUEUE, QUEUE_OPTIONS, VERSION } from "./protocol.js";
import { briefly, unlessAborted } from "./waiting.js";

/** For `runWorker`. */
export interface WorkerOptions extends LinkOptions {
  /** Tasks at a time, each on a thread. The cores available unless given. */
  readonly threads?: number;
  /** For data sets, counted as they are sent. 1024 unless given. The last one used stays whatever its size. */
  readonly cacheMb?: number;
  /** How long a dead worker's tasks stay locked. It does not limit a fit. 30 unless given. */
  readonly lockSeconds?: number;
  /** Stops the worker, which hands its tasks back. */
  readonly signal?: AbortSignal;
  /** Gets lines for a log, the first of them once the worker is ready. */
  readonly onNotice?: (message: string) => void;
}

const HEARTBEAT_TTL_MS = 60_000;

/** Tells searches that this worker can take jobs. It is a write, so it fails on a Redis that is read-only or full. */
async function heartbeat(redis: Client): Promise<void> {
  if (redis.status === "ready" && redis.copies.some(({ status }) => status !== "ready"))
    throw new Error("it does not accept the worker's second connection");
  await Promise.all([redis.hincrby(HEARTBEATS, VERSION, 1), redis.pexpire(HEARTBEATS, HEARTBEAT_TTL_MS)]);
}

/** Serves searches. It resolves once `signal` has stopped it, and rejects if Redis cannot be reached or stays away. */
export async function runWorker(options: WorkerOptions): Promise<void> {
  const {
    address,
    connectSeconds,
    patienceSeconds,
    threads = availableParallelism(),
    cacheMb = 1024,
    lockSeconds = 30,
    signal: stop,
    onNotice = (): void => {},
  } = checkLinkOptions("runWorker", options, {
    threads: COUNT,
    cacheMb: NON_NEGATIVE,
    lockSeconds: DURATION,
    signal: { expected: "an AbortSignal", accepts: (value) => value instanceof AbortSignal },
    onNotice: FUNCTION,
  });
  let link: Link | undefined;
  let worker: Worker | undefined;
  let lastMessage = "";
  const onError = (error: unknown): void => {
    link?.onError(error);
    const { message } = redisFailure(address, error);
    if (message !== lastMessage && !link?.signal.aborted) onNotice(message);
    lastMessage = message;
  };
  try {
    link = await openLink(address, { connectSeconds, patienceSeconds }, stop, heartbeat);
    const { redis, signal } = link;
    // Every running task listens for the stop.
    setMaxListeners(0, signal);
    // Otherwise it would fail every search that it took a task from.
    await withThread(threads, signal, async () => {});

    const place = { redis, cache: new DataCache(cacheMb * 2 ** 20), threads, signal, onNotice, onError };
    worker = new Worker(QUEUE, (job) => perform(job, place), {
      ...QUEUE_OPTIONS,
      connection: redis,
      autorun: false,
      concurrency: threads,
      lockDuration: Math.ceil(lockSeconds * 1000),
      stalledInterval: Math.ceil(lockSeconds * 250),
      maxStalledCount: MAX_STALLS,
      removeOnComplete: { count: 0 },
      removeOnFail: { count: 0 },
      // BullMQ's timers for these two keep the process alive after a stop.
      drainDelay: 1,
      runRetryDelay: 1000,
    });
    worker.on("error", onError);
    await unlessAborted(worker.waitUntilReady(), signal);
    onNotice(`Ready for tasks from ${address.name}: version ${VERSION}, ${counted(threads, "thread")}.`);
    await unlessAborted(worker.run(), signal);
  } catch (error) {
    if (!stop?.aborted) throw redisFailure(address, error);
  } finally {
    // A pause waits for the tasks to be handed back, and unlike a gentle close it can be cut short.
    if (worker && link?.redis.status === "ready") await briefly(worker.pause());
    if (worker) await briefly(worker.close(true));
    link?.close();
  }
}
