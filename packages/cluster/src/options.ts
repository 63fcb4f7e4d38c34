import { availableParallelism } from "node:os";
import { COUNT, checkOptions, FUNCTION, isRecord, NON_NEGATIVE, numberRule, type Rules, SvmError } from "@svm/linalg";
import { type Address, parseAddress } from "./address.js";

/** The options that a search and a worker share. */
export interface ConnectionOptions {
  /** `redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE]`, or `rediss://…` for TLS. */
  readonly url: string;
  /** The timeout for connecting to Redis, and for a search to find its first worker. Default: 5. */
  readonly connectSeconds?: number;
  /** The timeout after that, when Redis is unusable or a search has no worker left. Default: 60. */
  readonly patienceSeconds?: number;
}

/** For `redisExecutor`. */
export interface RedisExecutorOptions extends ConnectionOptions {
  /** How long Redis keeps each result, and the data and unfinished jobs once the search has ended. Default: a day. */
  readonly keepSeconds?: number;
}

/** For `runWorker`. */
export interface WorkerOptions extends ConnectionOptions {
  /** How many tasks run at a time, each on one thread. Default: the number of cores. */
  readonly threads?: number;
  /** The size of the cache of data sets. The most recent one is kept even if it is larger. Default: 1024. */
  readonly cacheMb?: number;
  /** If this worker dies, how long its tasks wait before another may run them. A fit may take longer. Default: 30. */
  readonly lockSeconds?: number;
  /** Stops the worker, which returns its running tasks to the queue. */
  readonly signal?: AbortSignal | undefined;
  /** Is called with each line for a log. The first says that the worker is ready. */
  readonly onNotice?: (message: string) => void;
}

/** Checked options, with the defaults filled in and the URL parsed. */
export type Checked<Options> = Required<Omit<Options, "url" | "signal">> & { address: Address; signal?: AbortSignal };

/** The upper limit is about the longest delay of a Node timer. */
const SECONDS = numberRule("a number of seconds from 0.5 to 2000000", (seconds) => seconds >= 0.5 && seconds <= 2e6);

/** Like `checkOptions`, except that no error quotes a string, which may be a misplaced URL with its password. */
function check<Options extends ConnectionOptions>(
  owner: string,
  given: Options,
  rules: Rules<Omit<Options, keyof ConnectionOptions>>,
  defaults: Partial<Options>,
): Checked<Options> {
  if (!isRecord(given)) throw new SvmError("INVALID_OPTION", `${owner} takes its options as an object: { url }.`);
  const masked = Object.entries(given).map(([name, value]) => [name, typeof value === "string" ? "…" : value]);
  const url = { expected: "a string", accepts: (): boolean => true };
  const all = { url, connectSeconds: SECONDS, patienceSeconds: SECONDS, ...rules };
  const checked = { ...defaults, ...checkOptions<object>(owner, Object.fromEntries(masked), all) };
  return { connectSeconds: 5, patienceSeconds: 60, ...checked, address: parseAddress(given.url) } as Checked<Options>;
}

export function checkExecutorOptions(given: RedisExecutorOptions): Checked<RedisExecutorOptions> {
  return check("redisExecutor", given, { keepSeconds: SECONDS }, { keepSeconds: 86_400 });
}

export function checkWorkerOptions(given: WorkerOptions): Checked<WorkerOptions> {
  const signal = { expected: "an AbortSignal", accepts: (value: unknown): boolean => value instanceof AbortSignal };
  const rules = { threads: COUNT, cacheMb: NON_NEGATIVE, lockSeconds: SECONDS, signal, onNotice: FUNCTION };
  const defaults = { threads: availableParallelism(), cacheMb: 1024, lockSeconds: 30, onNotice: (): void => {} };
  return check("runWorker", given, rules, defaults);
}
