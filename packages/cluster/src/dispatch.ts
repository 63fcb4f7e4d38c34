// The search's side of the queue. BullMQ's events bring results quickly, but they can be lost. So the search also polls
// Redis, collects results, and sends whatever data and jobs are missing. That one step starts a search, resumes it, and
// repairs it after Redis has lost keys or another search has removed a job that both were waiting for.

import { setTimeout as sleep } from "node:timers/promises";
import { SvmError } from "@svm/linalg";
import { Queue, QueueEvents } from "bullmq";
import { tryCleanup, unlessAborted } from "./abort.js";
import type { Connection } from "./connection.js";
import { type SerializedData, upload } from "./data-transfer.js";
import { heartbeatMonitor } from "./heartbeat.js";
import type { Checked, RedisExecutorOptions } from "./options.js";
import type { PendingJobs } from "./pending-jobs.js";
import { HEARTBEATS, MAX_STALLS, QUEUE, QUEUE_OPTIONS, REFUSAL, resultKey } from "./protocol.js";
import { isPermanent } from "./redis-errors.js";
import { readOutcomes } from "./validation.js";

const POLL_MS = 500;
/** How many jobs are queued at a time. It bounds the cost of a poll and of Ctrl-C. */
const MAX_QUEUED = 2000;
/** How many polls may send data or jobs with no result in between. */
const MAX_RESENDS = 10;
/** BullMQ's own keys, which would otherwise never expire. */
const QUEUE_KEYS = ["wait", "active", "stalled", "marker", "events", "meta", "id"];
/** These failures may depend on the machine, so they are not kept for the next run. */
const MACHINE_FAILURES: readonly string[] = ["WORKER_FAILED", "TOO_LARGE"];
const STALLED = `The task lost its worker ${MAX_STALLS + 1} times, perhaps because the worker or Redis ran out of memory. Give the workers fewer threads, or Redis more memory.`;

/** Runs until no job is pending. If it fails or is aborted, it removes the jobs that no worker has started. */
export async function dispatch(
  { redis, signal: connectionSignal }: Connection,
  pending: PendingJobs,
  data: SerializedData,
  options: Checked<RedisExecutorOptions>,
): Promise<void> {
  const { name } = options.address;
  // Each poll renews the expiry, so it must outlast the time between two polls.
  const ttlMs = Math.max(Math.ceil(options.keepSeconds * 1000), 4 * POLL_MS);
  const [failure, finished] = [new AbortController(), new AbortController()];
  const signal = AbortSignal.any([connectionSignal, failure.signal]);
  const ended = AbortSignal.any([signal, finished.signal]);
  const queue = new Queue(QUEUE, { ...QUEUE_OPTIONS, connection: redis }).on("error", () => {});
  const checkWorkers = heartbeatMonitor(options, POLL_MS);
  let events: QueueEvents | undefined;
  let resends = 0;

  const collect = async (id: string): Promise<void> => {
    const result = pending.has(id) && (await redis.getBuffer(resultKey(id)));
    const job = pending.get(id);
    if (!result || !job || signal.aborted) return;
    resends = 0;
    const outcomes = readOutcomes(result, job.fits, job.heldOut);
    if (!outcomes || outcomes.some((outcome) => "error" in outcome && MACHINE_FAILURES.includes(outcome.error.code)))
      await redis.del(resultKey(id));
    if (outcomes) pending.complete(job, outcomes);
    else failure.abort(new SvmError("WORKER_FAILED", `A result in Redis at ${name} was damaged. Run this again.`));
    if (pending.size === 0) finished.abort();
  };

  const listen = async (): Promise<QueueEvents> => {
    // Start from the latest event, so that none is missed while the listener connects.
    const [last] = await redis.xrevrange(queue.toKey("events"), "+", "-", "COUNT", 1);
    signal.throwIfAborted();
    return new QueueEvents(QUEUE, { ...QUEUE_OPTIONS, connection: redis, lastEventId: last?.[0] ?? "0-0" })
      .on("error", () => {})
      .on("progress", ({ jobId, data }) => pending.reportProgress(jobId, Number(data)))
      .on("completed", ({ jobId }) => collect(jobId).catch(() => {}))
      .on("failed", ({ jobId, failedReason }) => {
        const job = pending.get(jobId);
        if (!job) return;
        if (failedReason.includes(REFUSAL)) failure.abort(new SvmError("WORKER_FAILED", failedReason));
        else if (failedReason.startsWith("job stalled"))
          pending.complete(job, new Array(job.fits).fill({ error: { code: "WORKER_FAILED", message: STALLED } }));
        // BullMQ also fails a job when Redis refuses to mark it as finished. The next poll adds that job again.
      });
  };

  const poll = async (): Promise<void> => {
    events ??= await listen();
    const jobs = pending.first(MAX_QUEUED);
    // Read in this order: a result is written before its job is removed, so a job with neither is really lost.
    const hasKey = await Promise.all(jobs.map(({ id }) => redis.exists(queue.toKey(id))));
    const queued = new Set(await queue.getRanges(["wait", "active"], 0, -1));
    await Promise.all(jobs.map(({ id }) => collect(id)));
    if (!jobs.some(({ id }) => pending.has(id))) return pending.size > 0 && !signal.aborted ? poll() : undefined;
    const sentData = await upload(redis, data, ttlMs, signal);
    const isMissing = ({ id }: { id: string }): boolean => !queued.has(id) && pending.has(id);
    // BullMQ does not add a job whose key exists, even if the list that held the job was evicted.
    await Promise.all(jobs.map((job, k) => hasKey[k] && isMissing(job) && redis.del(queue.toKey(job.id))));
    const missing = jobs.filter(isMissing);
    signal.throwIfAborted();
    await queue.addBulk(missing.map(({ id, data }) => ({ name: "task", data, opts: { jobId: id } })));
    const keys = [...jobs.map(({ id }) => id), ...QUEUE_KEYS];
    await Promise.all(keys.map((key) => redis.pexpire(queue.toKey(key), ttlMs)));
    // A full Redis stops the heartbeats too. This write fails first, so that the error names the real cause.
    await redis.set(queue.toKey("writable"), 1, "PX", POLL_MS);
    if ((sentData || missing.length > 0) && ++resends > MAX_RESENDS) {
      const remedy = "Give it more memory, and set maxmemory-policy to noeviction.";
      throw new SvmError("REDIS_FAILED", `Redis at ${name} keeps losing the search's keys. ${remedy}`);
    }
    checkWorkers(await redis.hgetall(HEARTBEATS));
  };

  const pollUntilDone = async (): Promise<void> => {
    // The first poll must succeed. Later ones may fail for a while, as during a restart or a failover.
    let retries = 0;
    while (pending.size > 0 && !signal.aborted) {
      try {
        await poll();
        retries = (options.patienceSeconds * 1000) / POLL_MS;
      } catch (error) {
        if (error instanceof SvmError || isPermanent(error) || retries-- <= 0) throw error;
      }
      await sleep(POLL_MS, undefined, { signal: ended }).catch(() => {});
    }
    signal.throwIfAborted();
  };

  const polling = pollUntilDone();
  try {
    await unlessAborted(polling, signal);
  } catch (error) {
    // BullMQ does not remove a running job, so its result is there for the next run.
    const remove = (): Promise<unknown> => Promise.all(pending.first(MAX_QUEUED).map(({ id }) => queue.remove(id)));
    if (redis.status === "ready") await tryCleanup(polling.then(remove, remove));
    throw error;
  } finally {
    // The caller disconnects their clients, so there is no need to wait.
    for (const client of [events, queue]) client?.close().catch(() => {});
  }
}
