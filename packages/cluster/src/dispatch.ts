// A search's side of the queue. Events bring results quickly, but nothing rests on them alone: a round, twice a second,
// compares Redis with the ledger and supplies what is missing. That one step starts a search, resumes it, and mends it
// after Redis has lost data or another search has withdrawn a job that both wanted.

import { SvmError } from "@svm/linalg";
import { Queue, QueueEvents } from "bullmq";
import { isPermanent } from "./address.js";
import type { Ledger } from "./ledger.js";
import type { Link } from "./link.js";
import type { Patience } from "./options.js";
import { type Parcel, supply } from "./parcel.js";
import { HEARTBEATS, MAX_STALLS, QUEUE, QUEUE_OPTIONS, resultKey, VERSION } from "./protocol.js";
import { briefly, unlessAborted } from "./waiting.js";

const ROUND_MS = 500;
/** Jobs queued at a time, which bounds the cost of a round and of Ctrl-C. */
const WINDOW = 2000;
/** How many rounds may send data or jobs with no result in between. */
const MAX_SENDINGS = 10;
/** BullMQ's own keys, which would otherwise never expire. */
const QUEUE_KEYS = ["wait", "active", "stalled", "marker", "events", "meta", "id"];
/** Failures that may be one machine's, and so are not kept for the next run. */
const PASSING_FAILURES: readonly string[] = ["WORKER_FAILED", "TOO_LARGE"];

/** What one search needs in order to run. */
export interface Errand extends Patience {
  readonly ledger: Ledger;
  readonly parcel: Parcel;
  readonly keepMs: number;
  /** The server, for messages. */
  readonly name: string;
}

/** Runs until the ledger is empty. If it ends sooner, it withdraws the jobs that no worker has begun. */
export async function dispatch(link: Link, errand: Errand): Promise<void> {
  const { redis } = link;
  const { ledger, parcel, keepMs, name, patienceSeconds } = errand;
  // Each round renews it, so it must outlast the time between two.
  const ttlMs = Math.max(keepMs, 4 * ROUND_MS);
  const failure = new AbortController();
  const signal = AbortSignal.any([link.signal, failure.signal]);
  const queue = new Queue(QUEUE, { ...QUEUE_OPTIONS, connection: redis }).on("error", () => {});
  const checkWorkers = heartbeatMonitor(errand);
  let events: QueueEvents | undefined;
  let sendings = 0;
  let wake = (): void => {};
  signal.addEventListener("abort", () => wake());

  const collect = async (id: string): Promise<void> => {
    const result = await redis.getBuffer(resultKey(id));
    if (!result || signal.aborted) return;
    sendings = 0;
    const outcomes = ledger.settle(id, result);
    if (!outcomes || outcomes.some((outcome) => "error" in outcome && PASSING_FAILURES.includes(outcome.error.code)))
      await redis.del(resultKey(id));
    if (!outcomes)
      failure.abort(new SvmError("WORKER_FAILED", `A result in Redis at ${name} was damaged. Run this again.`));
    if (ledger.size === 0) wake();
  };

  const listen = async (): Promise<QueueEvents> => {
    // From a known place, so that nothing is missed while the listener connects.
    const [last] = await redis.xrevrange(queue.toKey("events"), "+", "-", "COUNT", 1);
    signal.throwIfAborted();
    return new QueueEvents(QUEUE, { ...QUEUE_OPTIONS, connection: redis, lastEventId: last?.[0] ?? "0-0" })
      .on("error", () => {})
      .on("progress", ({ jobId, data }) => ledger.advance(jobId, Number(data)))
      .on("completed", ({ jobId }) => ledger.has(jobId) && collect(jobId).catch(() => {}))
      .on("failed", ({ jobId, failedReason }) => {
        if (!ledger.has(jobId)) return;
        if (!failedReason.startsWith("job stalled")) return failure.abort(new SvmError("WORKER_FAILED", failedReason));
        const message = `The task lost its worker ${MAX_STALLS + 1} times, perhaps for lack of memory there or in Redis. Give the workers fewer threads, or Redis more memory.`;
        ledger.fail(jobId, "WORKER_FAILED", message);
        wake();
      });
  };

  /** Says whether any job is left to wait for. */
  const round = async (): Promise<boolean> => {
    events ??= await listen();
    const jobs = ledger.first(WINDOW);
    // Read in this order: a result is written before its job is removed, so a job with neither is really lost.
    const isStored = await Promise.all(jobs.map(({ id }) => redis.exists(queue.toKey(id))));
    const queued = new Set(await queue.getRanges(["wait", "active"], 0, -1));
    await Promise.all(jobs.map(({ id }) => collect(id)));
    if (!jobs.some(({ id }) => ledger.has(id))) return false;
    const sentData = await supply(redis, parcel, ttlMs, signal);
    const isMissing = ({ id }: { id: string }): boolean => !queued.has(id) && ledger.has(id);
    // BullMQ ignores a job whose key exists, even if the list that held it was evicted.
    await Promise.all(jobs.map((job, k) => isStored[k] && isMissing(job) && redis.del(queue.toKey(job.id))));
    const missing = jobs.filter(isMissing);
    signal.throwIfAborted();
    await queue.addBulk(missing.map(({ id, order }) => ({ name: "task", data: order, opts: { jobId: id } })));
    await Promise.all(
      [...jobs.map(({ id }) => id), ...QUEUE_KEYS].map((key) => redis.pexpire(queue.toKey(key), ttlMs)),
    );
    // This write fails on a full Redis, which also stops the heartbeats and would be mistaken for a lack of workers.
    await redis.set(queue.toKey("writable"), 1, "PX", ROUND_MS);
    if ((sentData || missing.length > 0) && ++sendings > MAX_SENDINGS)
      throw new SvmError(
        "REDIS_FAILED",
        `Redis at ${name} keeps losing the search's keys. Give it more memory, and set maxmemory-policy to noeviction.`,
      );
    checkWorkers(await redis.hgetall(HEARTBEATS));
    return true;
  };

  const follow = async (): Promise<void> => {
    // The first round must succeed. Later ones may fail for a while, as during a restart or a failover.
    let retries = 0;
    while (ledger.size > 0 && !signal.aborted) {
      let mustWait = true;
      try {
        mustWait = await round();
        retries = (patienceSeconds * 1000) / ROUND_MS;
      } catch (error) {
        if (error instanceof SvmError || isPermanent(error) || retries-- <= 0) throw error;
      }
      if (!mustWait || ledger.size === 0 || signal.aborted) continue;
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        [wake, timer] = [resolve, setTimeout(resolve, ROUND_MS)];
      });
      clearTimeout(timer);
    }
    signal.throwIfAborted();
  };

  const following = follow();
  try {
    await unlessAborted(following, signal);
  } catch (error) {
    // BullMQ leaves a running job alone, and its result serves the next run.
    const withdraw = (): Promise<unknown> => Promise.all(ledger.first(WINDOW).map(({ id }) => queue.remove(id)));
    if (redis.status === "ready") await briefly(following.then(withdraw, withdraw));
    throw error;
  } finally {
    // Ending the link ends their connections, so there is nothing to wait for.
    for (const client of [events, queue]) client?.close().catch(() => {});
  }
}

/** Gets the heartbeats once a round, and throws if this version's stays the same for too long. It compares no clocks. */
function heartbeatMonitor({
  connectSeconds,
  patienceSeconds,
  name,
}: Errand): (counters: Record<string, string>) => void {
  let previous: Record<string, string> | undefined;
  let [seconds, silentRounds] = [connectSeconds, 0];
  return (counters): void => {
    const running = Object.keys(counters).filter((version) => previous && counters[version] !== previous[version]);
    previous = counters;
    if (running.includes(VERSION)) [seconds, silentRounds] = [patienceSeconds, 0];
    if (silentRounds++ * ROUND_MS < seconds * 1000) return;
    const others = running.length > 0 ? ` The workers there run version ${running.join(" or ")}.` : "";
    throw new SvmError(
      "WORKER_FAILED",
      `No worker of version ${VERSION} has been seen at ${name} for ${seconds} s.${others} ` +
        "Start one with svm worker --redis URL, and run this again: finished tasks are kept.",
    );
  };
}
