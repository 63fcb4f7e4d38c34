// How a search knows that it has workers. They increment a counter, so the machines' clocks need not agree.

import { remedy, SvmError } from "@svm/linalg";
import type { Client } from "./connection.js";
import type { Checked, ConnectionOptions } from "./options.js";
import { HEARTBEATS, VERSION } from "./protocol.js";

const TTL_MS = 60_000;

/** A worker's health check. It is a write, so it fails on a Redis that is read-only or full. */
export async function sendHeartbeat(redis: Client): Promise<void> {
  if (redis.status === "ready" && redis.duplicates.some(({ status }) => status !== "ready"))
    throw new Error("it does not accept the worker's second connection");
  await Promise.all([redis.hincrby(HEARTBEATS, VERSION, 1), redis.pexpire(HEARTBEATS, TTL_MS)]);
}

/** Returns a function to call with the counters every `pollMs`. It throws if this version's counter stops changing. */
export function heartbeatMonitor(
  { address, connectSeconds, patienceSeconds }: Checked<ConnectionOptions>,
  pollMs: number,
): (counters: Record<string, string>) => void {
  let previous: Record<string, string> | undefined;
  let [seconds, missed] = [connectSeconds, 0];
  return (counters): void => {
    const running = Object.keys(counters).filter((version) => previous && counters[version] !== previous[version]);
    previous = counters;
    if (running.includes(VERSION)) [seconds, missed] = [patienceSeconds, 0];
    if (missed++ * pollMs < seconds * 1000) return;
    const others = running.length > 0 ? ` The workers there run version ${running.join(" or ")}.` : "";
    throw new SvmError(
      "WORKER_FAILED",
      `No worker of version ${VERSION} has been seen at ${address.name} for ${seconds} s.${others} Finished tasks are kept.`,
      [remedy("Start a worker and run this again", "runWorker")],
    );
  };
}
