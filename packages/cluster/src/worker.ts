import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import { COUNT, counted, FUNCTION, NON_NEGATIVE } from "@svm/linalg/internal";
import { Worker } from "bullmq";
import { redisFailure } from "./address.js";
import { DataCache } from "./data-cache.js";
import { type Link, openLink } from "./link.js";
import { checkLinkOptions, DURATION, type LinkOptions } from "./options.js";
import { perform } from "./perform.js";
import { MAX_STALLS, PULSE, QUEUE, QUEUE_OPTIONS, VERSION } from "./protocol.js";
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

const PULSE_MS = 250;
const PULSE_KEEP_MS = 60_000;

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
  let pulse: NodeJS.Timeout | undefined;
  try {
    link = await openLink(address, { connectSeconds, patienceSeconds }, stop);
    const { redis, signal } = link;
    // Every running task listens for the stop.
    setMaxListeners(0, signal);
    const beat = (): Promise<unknown> => Promise.all([redis.incr(PULSE), redis.pexpire(PULSE, PULSE_KEEP_MS)]);
    // A Redis that takes no writes is refused here.
    await unlessAborted(beat(), signal);
    pulse = setInterval(() => redis.status === "ready" && beat().catch(() => {}), PULSE_MS);

    const place = { redis, cache: new DataCache(cacheMb * 2 ** 20), threads, signal, onNotice };
    worker = new Worker(QUEUE, (job) => perform(job, place), {
      ...QUEUE_OPTIONS,
      connection: redis,
      autorun: false,
      concurrency: threads,
      lockDuration: Math.ceil(lockSeconds * 1000),
      stalledInterval: Math.ceil(lockSeconds * 250),
      maxStalledCount: MAX_STALLS,
      // BullMQ's timers for these two keep the process alive after a stop.
      drainDelay: 1,
      runRetryDelay: 1000,
    });
    let lastTrouble = "";
    worker.on("error", (error) => {
      const { message } = redisFailure(address, error);
      if (message !== lastTrouble && !signal.aborted) onNotice(message);
      lastTrouble = message;
    });
    await unlessAborted(worker.waitUntilReady(), signal);
    onNotice(`Ready for tasks from ${address.name}: version ${VERSION}, ${counted(threads, "thread")}.`);
    await unlessAborted(worker.run(), signal);
  } catch (error) {
    if (!stop?.aborted) throw redisFailure(address, error);
  } finally {
    clearInterval(pulse);
    // A pause waits for the tasks to be handed back, and unlike a gentle close it can be cut short.
    if (worker && link?.redis.status === "ready") await briefly(worker.pause());
    if (worker) await briefly(worker.close(true));
    link?.close();
  }
}
