// The connections to Redis. The first must succeed at once; after that they come back by themselves, within a limit.

import { SvmError } from "@svm/linalg";
import { Redis, type RedisOptions } from "ioredis";
import { type Address, isPermanent, redisFailure } from "./address.js";
import type { Patience } from "./options.js";
import { unlessAborted } from "./waiting.js";

/** An open connection. */
export interface Link {
  readonly redis: Redis;
  /** Aborted with the caller's reason, or with an `SvmError` once Redis has been silent for too long. */
  readonly signal: AbortSignal;
  /** Aborts `signal` if the error is permanent. Any other is left to the health check. */
  onError(error: unknown): void;
  /** Ends this connection and every copy of it, waiting for nothing. */
  close(): void;
}

const TICK_MS = 250;

const CLIENT_OPTIONS: RedisOptions = {
  // Commands wait out a broken connection. The watchdog decides when to give up.
  maxRetriesPerRequest: null,
  retryStrategy: (): number => TICK_MS,
  // After a failover, the same host name may lead to the new primary.
  reconnectOnError: ({ message }): boolean => message.includes("READONLY"),
  disconnectTimeout: 100,
  keepAlive: 10_000,
};

/** BullMQ copies a connection for its blocking reads, and cannot always end a copy while Redis is down. */
export class Client extends Redis {
  readonly copies: Redis[] = [];

  override duplicate(override?: Partial<RedisOptions>): Redis {
    const copy = super.duplicate(override).on("error", () => {});
    this.copies.push(copy);
    return copy;
  }
}

/** Connects, or rejects with an `SvmError` or the reason of `given`. `healthCheck` must succeed now, and keep doing so. */
export async function openLink(
  address: Address,
  { connectSeconds, patienceSeconds }: Patience,
  given: AbortSignal | undefined,
  healthCheck: (redis: Client) => Promise<unknown>,
): Promise<Link> {
  given?.throwIfAborted();
  const lost = new AbortController();
  const signal = given ? AbortSignal.any([given, lost.signal]) : lost.signal;
  const redis = new Client({ ...address.options, ...CLIENT_OPTIONS });
  let [isOpen, isAsking, silentTicks, unhealthyTicks] = [false, false, 0, 0];
  const onError = (error: unknown): void => {
    if (isPermanent(error)) lost.abort(redisFailure(address, error));
  };
  redis.on("error", (error) => isOpen || lost.abort(redisFailure(address, error)));

  // Ticks are counted instead of time, so that a busy or suspended process does not blame Redis.
  const watchdog = setInterval(() => {
    const seconds = isOpen ? patienceSeconds : connectSeconds;
    const maxTicks = (seconds * 1000) / TICK_MS;
    if (++silentTicks > maxTicks) lost.abort(silence(address, seconds, isOpen));
    if (isOpen) unhealthyTicks++;
    if (!isOpen || isAsking) return;
    isAsking = true;
    healthCheck(redis)
      .then(() => {
        unhealthyTicks = 0;
      })
      .catch((error: unknown) => {
        if (unhealthyTicks > maxTicks || isPermanent(error)) lost.abort(redisFailure(address, error));
      })
      .finally(() => {
        [isAsking, silentTicks] = [false, 0];
      });
  }, TICK_MS);
  const close = (): void => {
    clearInterval(watchdog);
    for (const client of [redis, ...redis.copies]) client.disconnect();
  };

  try {
    await unlessAborted(healthCheck(redis), signal);
  } catch (error) {
    close();
    throw signal.aborted ? signal.reason : redisFailure(address, error);
  }
  [isOpen, silentTicks] = [true, 0];
  return { redis, signal, onError, close };
}

function silence({ name }: Address, seconds: number, wasOpen: boolean): SvmError {
  const remedy = wasOpen
    ? "Bring it back and run this again."
    : "Check the address, any firewall, and whether it needs rediss:// for TLS.";
  return new SvmError("REDIS_FAILED", `Redis at ${name} has not answered for ${seconds} s. ${remedy}`);
}
