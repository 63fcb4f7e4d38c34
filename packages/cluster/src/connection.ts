// The first attempt to connect must succeed. After that ioredis reconnects, until the health check times out.

import { SvmError } from "@svm/linalg";
import { Redis, type RedisOptions } from "ioredis";
import { unlessAborted } from "./abort.js";
import type { Checked, ConnectionOptions } from "./options.js";
import { isPermanent, redisFailure } from "./redis-errors.js";

export interface Connection {
  readonly redis: Redis;
  /** Aborted with the caller's reason, or with an `SvmError` once Redis has proved unusable. */
  readonly signal: AbortSignal;
  /** Aborts `signal` if the error is permanent. Other errors are left to the health check. */
  onError(error: unknown): void;
  /** Disconnects the client and its duplicates at once. */
  close(): void;
}

const TICK_MS = 250;

const CLIENT_OPTIONS: RedisOptions = {
  // Commands wait for a reconnection. The health check decides when to give up.
  maxRetriesPerRequest: null,
  retryStrategy: (): number => TICK_MS,
  // After a failover, the same host name may lead to the new primary.
  reconnectOnError: ({ message }): boolean => message.includes("READONLY"),
  disconnectTimeout: 100,
  keepAlive: 10_000,
};

/** Tracks the duplicates that BullMQ makes for blocking reads, because BullMQ cannot close them while Redis is down. */
export class Client extends Redis {
  readonly duplicates: Redis[] = [];

  override duplicate(override?: Partial<RedisOptions>): Redis {
    const duplicate = super.duplicate(override).on("error", () => {});
    this.duplicates.push(duplicate);
    return duplicate;
  }
}

/** Connects, and runs `healthCheck` now and on every tick. */
export async function connect(
  { address, connectSeconds, patienceSeconds, signal: given }: Checked<ConnectionOptions>,
  healthCheck: (redis: Client) => Promise<unknown>,
): Promise<Connection> {
  given?.throwIfAborted();
  const failure = new AbortController();
  const signal = given ? AbortSignal.any([given, failure.signal]) : failure.signal;
  const fail = (error: unknown): void => failure.abort(redisFailure(address, error));
  const redis = new Client({ ...address.options, ...CLIENT_OPTIONS });
  let [isOpen, isChecking, ticksSinceReply, ticksSinceSuccess] = [false, false, 0, 0];
  redis.on("error", (error) => isOpen || fail(error));

  // It counts ticks instead of reading the clock, so that a busy or suspended process does not time out.
  const timer = setInterval(async () => {
    const seconds = isOpen ? patienceSeconds : connectSeconds;
    if (++ticksSinceReply * TICK_MS > seconds * 1000) fail(timeoutError(address.name, seconds, isOpen));
    if (isOpen) ticksSinceSuccess++;
    if (!isOpen || isChecking) return;
    isChecking = true;
    try {
      await healthCheck(redis);
      ticksSinceSuccess = 0;
    } catch (error) {
      if (ticksSinceSuccess * TICK_MS > seconds * 1000 || isPermanent(error)) fail(error);
    }
    [isChecking, ticksSinceReply] = [false, 0];
  }, TICK_MS);
  const close = (): void => {
    clearInterval(timer);
    for (const client of [redis, ...redis.duplicates]) client.disconnect();
  };

  await unlessAborted(healthCheck(redis), signal).catch((error: unknown) => {
    close();
    throw signal.aborted ? signal.reason : error;
  });
  [isOpen, ticksSinceReply] = [true, 0];
  return { redis, signal, onError: (error) => isPermanent(error) && fail(error), close };
}

function timeoutError(name: string, seconds: number, wasOpen: boolean): SvmError {
  const remedy = wasOpen
    ? "Run this again once it is back."
    : "Check the address, any firewall, and whether it needs rediss:// for TLS.";
  return new SvmError("REDIS_FAILED", `Redis at ${name} has not answered for ${seconds} s. ${remedy}`);
}
