// Moves a search's data through Redis, as a hash with one field for each part.

import type { Redis } from "ioredis";
import { dataKey, type JobData, type SearchData } from "./protocol.js";
import { hashOf, split, toBytes } from "./serialization.js";

export interface SerializedData extends Pick<JobData, "dataId" | "dataHash"> {
  readonly parts: readonly Buffer[];
}

export function serializeData(data: SearchData): SerializedData {
  const parts = split(toBytes(data));
  return { dataId: hashOf(data), dataHash: hashOf(parts), parts };
}

/** Renews the data's expiry, and sends the parts that Redis lacks. Returns whether it sent any. */
export async function upload(redis: Redis, data: SerializedData, ttlMs: number, signal: AbortSignal): Promise<boolean> {
  const key = dataKey(data.dataHash);
  const [fields, timeLeft] = await Promise.all([redis.hkeys(key), redis.pttl(key)]);
  // Another search may have asked for a later expiry.
  const renew = (): Promise<number> => redis.pexpire(key, Math.max(ttlMs, timeLeft));
  const present = new Set(fields.map(Number));
  const missing = [...data.parts.keys()].filter((index) => !present.has(index));
  await renew();
  for (const index of missing) {
    signal.throwIfAborted();
    await Promise.all([redis.hset(key, index, data.parts[index]), renew()]);
  }
  return missing.length > 0;
}

/** A job's serialised data, or `undefined` if it is missing. Damaged data is deleted, so that the search resends it. */
export async function download(redis: Redis, { dataHash, dataParts }: JobData): Promise<Buffer | undefined> {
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
