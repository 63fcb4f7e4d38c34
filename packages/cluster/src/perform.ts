// One job, on a worker.

import { hostname } from "node:os";
import { type FitOutcome, type SearchData, type SearchTask, withWorker } from "@svm/core/internal";
import { SvmError } from "@svm/linalg";
import { counted } from "@svm/linalg/internal";
import { type Job, UnrecoverableError, WaitingError } from "bullmq";
import type { Redis } from "ioredis";
import { isReplyError } from "./address.js";
import { readOrder } from "./checks.js";
import { encode } from "./codec.js";
import type { DataCache } from "./data-cache.js";
import { receive } from "./parcel.js";
import { resultKey } from "./protocol.js";
import { unlessAborted } from "./waiting.js";

/** What the jobs of one worker share. */
export interface Workplace {
  readonly redis: Redis;
  readonly cache: DataCache;
  readonly threads: number;
  /** Aborted when the worker stops. */
  readonly signal: AbortSignal;
  readonly onNotice: (message: string) => void;
  readonly onError: (error: unknown) => void;
}

/** Leaves the job's result in Redis. A job that ends without one is ordered again by any search that still wants it. */
export async function perform(job: Job<unknown>, place: Workplace): Promise<void> {
  const tell = (news: string): void => place.onNotice(`Task ${job.id?.slice(0, 12)} ${news}.`);
  try {
    await unlessAborted(fitAndStore(job, place, tell), place.signal);
  } catch (error) {
    // The task is not at fault, so its search must not fail.
    if (isReplyError(error)) place.onError(error);
    if (place.signal.aborted) {
      // Another worker can have it at once, and it does not count as a stall.
      await job.moveToWait(job.token);
      tell("was handed back");
      throw new WaitingError();
    }
    if (isReplyError(error)) return tell("was dropped, because Redis refused a command");
    const reason = (error instanceof Error ? error.message : String(error)).replace(/\.$/, "");
    tell(`was refused: ${reason}`);
    throw new UnrecoverableError(`The worker on ${hostname()} refused a task: ${reason}.`);
  }
}

async function fitAndStore(job: Job<unknown>, place: Workplace, tell: (news: string) => void): Promise<void> {
  const { redis, cache } = place;
  if (!job.name) return tell("was dropped, because its job expired or was evicted");
  const { order, task } = readOrder(job.id, job.data);
  const key = resultKey(job.id as string);
  // A worker that lost its lock, or died just after its work, may have left the result.
  if (await redis.exists(key)) return;
  const data = await cache.get(order.dataHash, async () => {
    const bytes = await receive(redis, order);
    if (bytes) tell(`fetched its data, ${counted(bytes.length, "byte")}`);
    return bytes;
  });
  if (!data) return tell("was dropped, as its data is missing or damaged");
  const started = performance.now();
  const fits = task.path?.length ?? 1;
  tell(`started: fold ${task.fold + 1}, ${counted(fits, "fit")}`);
  let done = 0;
  const outcomes = await fitOnThread(data, task, place, () => {
    if (++done < fits) job.updateProgress(done).catch(() => {});
  });
  await redis.set(key, encode({ outcomes }), "PX", order.keepMs, "NX");
  tell(`finished in ${((performance.now() - started) / 1000).toFixed(2)} s`);
}

/** The main thread stays free to renew the job's lock, however long a fit takes. */
function fitOnThread(
  data: SearchData,
  task: SearchTask,
  { threads, signal }: Workplace,
  onFit: () => void,
): Promise<FitOutcome[]> {
  return withThread(threads, signal, (thread) =>
    thread.call<FitOutcome[], null>({ kind: "task", data, task, threads: 1 }, onFit),
  );
}

type Thread = NonNullable<Parameters<Parameters<typeof withWorker>[2]>[0]>;

/** Runs `work` with a thread from the pool, or refuses if none can start. */
export function withThread<Result>(
  threads: number,
  signal: AbortSignal,
  work: (thread: Thread) => Promise<Result>,
): Promise<Result> {
  return withWorker(threads, signal, (thread) => {
    if (thread) return work(thread);
    throw new SvmError("WORKER_FAILED", "The worker cannot start a thread. Run Node with --allow-worker.");
  });
}
