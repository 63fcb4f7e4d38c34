// Runs one job on a worker.

import { hostname } from "node:os";
import { type TaskCall, withWorker } from "@svm/core/internal";
import { counted, SvmError } from "@svm/linalg";
import { type Job, UnrecoverableError, WaitingError } from "bullmq";
import { unlessAborted } from "./abort.js";
import type { Connection } from "./connection.js";
import type { DataCache } from "./data-cache.js";
import { download } from "./data-transfer.js";
import { type FitOutcome, type JobData, REFUSAL, resultKey } from "./protocol.js";
import { isReplyError } from "./redis-errors.js";
import { toBytes } from "./serialization.js";
import { readTask } from "./validation.js";

/** What the jobs of one worker share. */
interface Context extends Omit<Connection, "close"> {
  readonly cache: DataCache;
  readonly threads: number;
  readonly onNotice: (message: string) => void;
}

/** Writes the job's result to Redis. If the job ends without one, a search that still needs it adds it again. */
export async function processJob(job: Job<JobData>, context: Context): Promise<void> {
  const log = (event: string): void => context.onNotice(`Task ${job.id?.slice(0, 12)} ${event}.`);
  try {
    await unlessAborted(fitAndStore(job, context, log), context.signal);
  } catch (error) {
    if (isReplyError(error)) context.onError(error);
    if (context.signal.aborted) {
      // Another worker can take it at once, and it does not count as stalled.
      await job.moveToWait(job.token);
      log("was handed back to the queue");
      throw new WaitingError();
    }
    // The task is not at fault, so its search must not fail.
    if (isReplyError(error)) return log("was dropped, because Redis refused a command");
    const reason = (error instanceof Error ? error.message : String(error)).replace(/\.$/, "");
    log(`was refused: ${reason}`);
    throw new UnrecoverableError(`The worker on ${hostname()} ${REFUSAL}: ${reason}.`);
  }
}

async function fitAndStore(job: Job<JobData>, context: Context, log: (event: string) => void): Promise<void> {
  const { redis, cache, threads, signal } = context;
  if (!job.name) return log("was dropped, because its job expired or was evicted");
  const task = readTask(job.id, job.data);
  const key = resultKey(job.id as string);
  // A worker that lost its lock, or died just after the fit, may have written the result.
  if (await redis.exists(key)) return;
  const data = await cache.get(job.data.dataHash, async () => {
    const bytes = await download(redis, job.data);
    if (bytes) log(`fetched its data, ${counted(bytes.length, "byte")}`);
    return bytes;
  });
  if (!data) return log("was dropped, because its data is missing or damaged");
  const [started, fits] = [performance.now(), task.path?.length ?? 1];
  log(`started: fold ${task.fold + 1}, ${counted(fits, "fit")}`);
  let done = 0;
  const onFit = (): unknown => ++done < fits && job.updateProgress(done).catch(() => {});
  // The fit runs on another thread, so that this one stays free to renew the job's lock.
  const outcomes = await withWorker<TaskCall, FitOutcome[]>(threads, signal, (thread) =>
    requireThread(thread).call<FitOutcome[], null>({ kind: "task", data, task, threads: 1 }, onFit),
  );
  await redis.set(key, toBytes(outcomes), "PX", job.data.keepMs, "NX");
  log(`finished in ${((performance.now() - started) / 1000).toFixed(2)} s`);
}

function requireThread<Thread>(thread: Thread | undefined): Thread {
  if (thread) return thread;
  throw new SvmError("WORKER_FAILED", "The worker cannot start a thread. Run Node with --allow-worker.");
}

/** Rejects if no thread can start. Such a worker would fail every search that it took a task from. */
export function checkThreads(signal: AbortSignal): Promise<unknown> {
  return withWorker(1, signal, async (thread) => requireThread(thread));
}
