// What a search and its workers agree on. In Redis:
//
//   svm:VERSION:tasks:…      BullMQ's queue. A job's id is its hash, and it is removed when it ends
//   svm:VERSION:data:HASH    a search's data, in numbered parts
//   svm:VERSION:result:ID    a job's outcomes, written before the job ends
//   svm:heartbeats           for each version, a counter that its workers keep incrementing
//
// All of them expire. Each version has its own keys, so a worker never gets a job that it cannot read.

import { createHash } from "node:crypto";
import type { SearchTask } from "@svm/core/internal";
import manifest from "../package.json" with { type: "json" };
import { encode } from "./codec.js";

/** All the packages are released at one version, so this is the solvers' too. */
export const VERSION: string = manifest.version;
/** The name of BullMQ's queue. */
export const QUEUE = "tasks";
/** For BullMQ. Its version check writes to the console, which a library must not. */
export const QUEUE_OPTIONS = { prefix: `svm:${VERSION}`, skipVersionCheck: true } as const;
/** The key of the workers' heartbeats. */
export const HEARTBEATS = "svm:heartbeats";
/** A task may lose this many workers and still be run again. */
export const MAX_STALLS = 2;

/** The key of a search's data. */
export const dataKey = (hash: string): string => `svm:${VERSION}:data:${hash}`;
/** The key of a job's outcomes. */
export const resultKey = (id: string): string => `svm:${VERSION}:result:${id}`;

/** A task as a job carries it. */
export interface Order {
  readonly dataHash: string;
  readonly dataParts: number;
  /** Encoded, in base64. */
  readonly task: string;
  /** How long its result is kept. */
  readonly keepMs: number;
}

/** SHA-256, in hexadecimal. */
export function hashOf(parts: readonly (string | Uint8Array)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part);
  return hash.digest("hex");
}

/** It covers all that decides a result, so equal ids may share one. */
export function idOf({ dataHash, task }: Order): string {
  return hashOf([JSON.stringify([dataHash, task])]);
}

/** `threads` is left out: it is the worker's to choose, and changes no result. */
export function taskText(task: SearchTask): string {
  const recipe = task.recipe.map(({ name, options: { threads: _, ...options } }) => ({ name, options }));
  return encode({ ...task, recipe }).toString("base64");
}
