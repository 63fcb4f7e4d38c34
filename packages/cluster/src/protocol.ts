// What a search and its workers agree on. These are the keys in Redis, all of which expire:
//
//   svm:VERSION:tasks:…      BullMQ's queue. A job is removed when it ends
//   svm:VERSION:data:HASH    a search's data, in numbered parts
//   svm:VERSION:result:ID    a job's outcomes, written before the job ends
//   svm:heartbeats           for each version, a counter that its workers keep incrementing

import { serialize } from "node:v8";
import type { Executor } from "@svm/core";
import manifest from "../package.json" with { type: "json" };

export type Search = Parameters<Executor["run"]>[0];
export type SearchData = Search["data"];
export type SearchTask = Search["tasks"][number];
export type FitOutcome = Parameters<Search["onResult"]>[1][number];

/** The version of all the @svm packages, and of V8's serialisation format, since Node cannot read a newer format. */
export const VERSION: string = `${manifest.version}+format${serialize(null)[1]}`;
export const QUEUE = "tasks";
/** Each version has its own queue. BullMQ's check of Redis is off, because it writes to the console. */
export const QUEUE_OPTIONS = { prefix: `svm:${VERSION}`, skipVersionCheck: true } as const;
export const HEARTBEATS = "svm:heartbeats";
/** A task may lose this many workers and still be run again. */
export const MAX_STALLS = 2;
/** These words in a failed job's reason mean that the task itself is at fault, so the search must stop. */
export const REFUSAL = "refused a task";

export const dataKey = (hash: string): string => `svm:${VERSION}:data:${hash}`;
export const resultKey = (id: string): string => `svm:${VERSION}:result:${id}`;

/** The data of a BullMQ job. The job's id is the hash of `dataId` and the task, which together decide the result. */
export interface JobData {
  /** The hash of the search's data as a value. Equal data have the same one. */
  readonly dataId: string;
  /** The hash of the serialised parts, which names and checks them in Redis. */
  readonly dataHash: string;
  readonly dataParts: number;
  /** Serialised, in base64. */
  readonly task: string;
  /** How long the result is kept. */
  readonly keepMs: number;
}
