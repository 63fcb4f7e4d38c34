// A search's data on its way through Redis, in parts, since one value there holds at most 512 MB.

import type { SearchData } from "@svm/core/internal";
import type { Redis } from "ioredis";
import { encode } from "./codec.js";
import { dataKey, hashOf, type Order } from "./protocol.js";

/** Small enough that other commands get through in between, even on a slow line. */
const PART_BYTES = 2 ** 21;

/** Data ready to send. */
export interface Parcel {
  readonly hash: string;
  readonly parts: readonly Buffer[];
}

/** Encodes the data and names it. */
export function parcelOf(data: SearchData): Parcel {
  const bytes = encode(data);
  const parts = Array.from({ length: Math.ceil(bytes.length / PART_BYTES) }, (_, k) =>
    bytes.subarray(k * PART_BYTES, (k + 1) * PART_BYTES),
  );
  return { hash: hashOf(parts), parts };
}

/** Renews the data's time in Redis and sends the parts that are not there. Says whether there were any. */
export async function supply(redis: Redis, parcel: Parcel, keepMs: number, signal: AbortSignal): Promise<boolean> {
  const key = dataKey(parcel.hash);
  const [fields, timeLeft] = await Promise.all([redis.hkeys(key), redis.pttl(key)]);
  // Another search may want it for longer.
  const keep = (): Promise<number> => redis.pexpire(key, Math.max(keepMs, timeLeft));
  const present = new Set(fields.map(Number));
  const missing = [...parcel.parts.keys()].filter((place) => !present.has(place));
  await keep();
  for (const place of missing) {
    signal.throwIfAborted();
    await Promise.all([redis.hset(key, place, parcel.parts[place]), keep()]);
  }
  return missing.length > 0;
}

/** The bytes of an order's data, or `undefined` if they are gone. Damaged ones are deleted, to be sent again. */
export async function receive(redis: Redis, { dataHash, dataParts }: Order): Promise<Buffer | undefined> {
  const parts: Buffer[] = [];
  while (parts.length < dataParts) {
    const part = await redis.hgetBuffer(dataKey(dataHash), String(parts.length));
    if (!part) return undefined;
    parts.push(part);
  }
  if (hashOf(parts) === dataHash) return Buffer.concat(parts);
  await redis.del(dataKey(dataHash));
  return undefined;
}
