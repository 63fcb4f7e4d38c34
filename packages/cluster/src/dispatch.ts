// A search's side of the queue. Events bring results quickly, but nothing rests on them alone: a round, twice a second,
// compares Redis with the ledger and supplies what is missing. That one step starts a search, resumes it, and mends it
// after Redis has lost data or another search has withdrawn a job that both wanted.

import { SvmError } from "@svm/linalg";
import { Queue, QueueEvents } from "bullmq";
import type { Ledger } from "./ledger.js";
import type { Link } from "./link.js";
import type { Patience } from "./options.js";
import { type Parcel, supply } from "./parcel.js";
import { MAX_STALLS, PULSE, QUEUE, QUEUE_OPTIONS, resultKey } from "./protocol.js";
import { briefly, unlessAborted } from "./waiting.js";

const ROUND_MS = 500;
/** Jobs queued at a time, which bounds the cost of a round and of Ctrl-C. */
const WINDOW = 2000;
/** Sendings of the data with no result in between. */
const MAX_SENDINGS = 5;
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
  const { ledger, parcel, keepMs, name } = errand;
  const failure = new AbortController();
  const signal = AbortSignal.any([link.signal, failure.signal]);
  const queue = new Queue(QUEUE, { ...QUEUE_OPTIONS, connection: redis }).on("error", () => {});
  const checkPulse = pulseWatch(errand);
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
        const message = `The task lost its worker ${MAX_STALLS + 1} times, perhaps for lack of memory. Give the workers fewer threads.`;
        ledger.fail(jobId, "WORKER_FAILED", message);
        wake();
      });
  };

  /** Says whether any job is left to wait for. */
  const round = async (): Promise<boolean> => {
    events ??= await listen();
    const jobs = ledger.first(WINDOW);
    // In this order: a result is written before its job goes, so a job with neither is truly missing.
    const isQueued = await Promise.all(jobs.map(({ id }) => redis.exists(queue.toKey(id))));
    await Promise.all(jobs.map(({ id }) => collect(id)));
    if (!jobs.some(({ id }) => ledger.has(id))) return false;
    if ((await supply(redis, parcel, keepMs, signal)) && ++sendings > MAX_SENDINGS)
      throw new SvmError("REDIS_FAILED", `Redis at ${name} keeps losing the data. Give it more memory.`);
    const missing = jobs.filter(({ id }, k) => !isQueued[k] && ledger.has(id));
    signal.throwIfAborted();
    const opts = { removeOnComplete: true, removeOnFail: true };
    await queue.addBulk(missing.map(({ id, order }) => ({ name: "task", data: order, opts: { ...opts, jobId: id } })));
    checkPulse(await redis.get(PULSE));
    return true;
  };

  const follow = async (): Promise<void> => {
    while (ledger.size > 0 && !signal.aborted) {
      const drops = link.drops();
      const mustWait = await round().catch((error: unknown) => {
        // A command that was resent to a restarted Redis may fail, and the next round makes up for it.
        if (error instanceof SvmError || link.drops() === drops) throw error;
        return true;
      });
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

/** Takes the pulse once a round, and throws if it stays the same for too long. No two machines' clocks are compared. */
function pulseWatch({ connectSeconds, patienceSeconds, name }: Errand): (pulse: string | null) => void {
  let last: string | null | undefined;
  let [hasBeaten, stillRounds] = [false, 0];
  return (pulse): void => {
    if (last !== undefined && pulse !== null && pulse !== last) [hasBeaten, stillRounds] = [true, 0];
    last = pulse;
    const seconds = hasBeaten ? patienceSeconds : connectSeconds;
    if (stillRounds++ * ROUND_MS < seconds * 1000) return;
    const trouble = hasBeaten ? `Every worker at ${name} has been gone` : `No worker has shown up at ${name}`;
    throw new SvmError(
      "WORKER_FAILED",
      `${trouble} for ${seconds} s. Start one with svm worker --redis URL, and run this again: finished tasks are kept.`,
    );
  };
}
