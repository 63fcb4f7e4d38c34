import { fileURLToPath } from "node:url";
import { gridSearch, Perceptron, SVC } from "@svm/core";
import { Redis } from "ioredis";
import { expect, vi } from "vitest";
import { onStop, startProcess } from "../../../test-support/redis.js";
import { redisExecutor } from "../dist/index.js";
import { VERSION } from "../src/protocol.js";

export const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
/** The start of this version's keys. */
export const KEYS = `svm:${VERSION}`;
export const X = Array.from({ length: 150 }, (_, k) => [Math.sin(k), Math.cos(7 * k)]);
export const y = X.map(([a, b], k) => a * b > 0 !== (k % 11 === 0));

export const runModule = (code, options = {}) =>
  startProcess(process.execPath, ["--input-type=module", "-e", code], { cwd: PACKAGE, ...options });

/** A worker process, once it is ready. */
export async function startWorker(url, options = {}, entry = "@svm/cluster") {
  const worker = runModule(`
    import { runWorker } from ${JSON.stringify(entry)};
    const stop = new AbortController();
    process.once("SIGTERM", () => stop.abort());
    const options = ${JSON.stringify({ url, threads: 1, connectSeconds: 60, ...options })};
    await runWorker({ ...options, signal: stop.signal, onNotice: console.log });`);
  await worker.until(/Ready/);
  return worker;
}

/** An executor that a busy machine does not time out, and that checks that each task is reported exactly once. */
export function executorOf(url, options = {}) {
  const executor = redisExecutor({ url, connectSeconds: 60, ...options });
  return {
    async run(search) {
      const heard = search.tasks.map(() => 0);
      const onResult = (index, outcomes) => {
        heard[index]++;
        search.onResult(index, outcomes);
      };
      await executor.run({ ...search, onResult });
      expect(heard).toEqual(search.tasks.map(() => 1));
    },
  };
}

/** The results of 12 tasks, each a path of three fits. */
export async function search(options = {}, labels = y) {
  const grid = { C: [0.1, 1, 30], gamma: [0.1, 1, 3, 10] };
  return (await gridSearch(new SVC(), grid, X, labels, { folds: 3, ...options })).results;
}

/** A perceptron never settles on these rows, so it runs for just this long on any machine. */
export const lasting = (timeLimit) => new Perceptron({ epochs: 1e12, timeLimit });

export function inspect(url) {
  const redis = new Redis(url).on("error", () => {});
  onStop(() => redis.disconnect());
  return redis;
}

async function waitingJobs(redis) {
  const [list] = await redis.keys("svm:*tasks:wait");
  return list ? redis.llen(list) : 0;
}

export const untilWaiting = (redis, count) =>
  vi.waitFor(async () => expect(await waitingJobs(redis)).toBe(count), { timeout: 60_000, interval: 20 });

export const errorOf = (promise) =>
  promise.then(
    () => expect.unreachable("the call should have been refused"),
    (error) => error,
  );
