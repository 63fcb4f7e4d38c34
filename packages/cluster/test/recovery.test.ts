import { crossValidate, gridSearch, SVC } from "@svm/core";
import { afterEach, describe, expect, test } from "vitest";
import { lacksRedis, startRedis, stopAll } from "../../../test-support/redis.js";
import { errorOf, executorOf, inspect, KEYS, lasting, search, startWorker, untilWaiting, X, y } from "./cluster.js";

afterEach(stopAll);

/** Tasks long enough to be interrupted, whose results do not depend on time. */
const ROWS = Array.from({ length: 1600 }, (_, k) => [Math.sin(k), Math.cos(7 * k), Math.sin(3.3 * k)]);
const LABELS = ROWS.map(([a, b], k) => a * b > 0 !== (k % 6 === 0));
const slowSearch = async (executor) =>
  (await gridSearch(new SVC(), { C: [1, 10], gamma: [1, 2, 4] }, ROWS, LABELS, { folds: 3, executor })).results;
let local;
const localResults = () => (local ??= slowSearch(undefined));

describe.skipIf(lacksRedis)("recovery", () => {
  test("a worker killed in mid-task loses nothing", async () => {
    const { url } = await startRedis();
    const doomed = await startWorker(url, { lockSeconds: 1, threads: 2 });
    const searching = slowSearch(executorOf(url));
    await doomed.until(/started/);
    await doomed.stop();
    expect(doomed.count(/started/)).toBeGreaterThan(doomed.count(/finished/));
    await startWorker(url, { lockSeconds: 2 });
    expect(await searching).toStrictEqual(await localResults());
  });

  test.each([
    ["with its data", ["--appendonly", "yes", "--appendfsync", "always"]],
    ["empty", []],
  ])("a Redis that is killed and comes back %s loses nothing", async (_, settings) => {
    const server = await startRedis(() => settings);
    const worker = await startWorker(server.url, { lockSeconds: 3 });
    const searching = slowSearch(executorOf(server.url));
    await worker.until(/finished/, 2);
    await server.kill();
    expect(worker.count(/finished/)).toBeLessThan(9);
    await server.restart();
    expect(await searching).toStrictEqual(await localResults());
    if (settings.length === 0) return;
    const finished = worker.log().match(/\w+ finished/g);
    expect(new Set(finished).size).toBe(finished.length);
  });

  test.each([
    ["lost", (redis, key) => redis.del(key)],
    ["damaged", (redis, key) => redis.hset(key, 0, "rubbish")],
  ])("data that is %s in mid-search is sent again", async (_, spoil) => {
    const { url } = await startRedis();
    const [redis, searching] = [inspect(url), search({ executor: executorOf(url) })];
    await untilWaiting(redis, 12);
    expect(await spoil(redis, (await redis.keys(`${KEYS}:data:*`))[0])).toBeLessThan(2);
    await startWorker(url);
    expect(await searching).toStrictEqual(await search());
  });

  test("a fit that outlasts its lock keeps it", async () => {
    const { url } = await startRedis();
    const worker = await startWorker(url, { lockSeconds: 2, threads: 3 });
    const { converged } = await crossValidate(lasting(3.5), X, y, { folds: 2, executor: executorOf(url) });
    expect(converged).toBe(false);
    expect(worker.count(/started/)).toBe(2);
    expect((await inspect(url).xrange(`${KEYS}:tasks:events`, "-", "+")).flat(2)).not.toContain("stalled");
  });

  test("a stopped worker hands its task back, and a search with no worker left gives up", async () => {
    const { url } = await startRedis();
    const [worker, redis] = [await startWorker(url, { threads: 1 }), inspect(url)];
    const executor = executorOf(url, { connectSeconds: 2, patienceSeconds: 2 });
    const failing = errorOf(crossValidate(lasting(1000), X, y, { folds: 2, executor }));
    await worker.until(/started/);
    expect(await worker.stop("SIGTERM")).toMatchObject({ status: 0, stderr: "" });
    expect(worker.log()).toMatch(/handed back/);
    expect(await redis.llen(`${KEYS}:tasks:active`)).toBe(0);
    expect(await failing).toMatchObject({ code: "WORKER_FAILED", message: expect.stringMatching(/runWorker/) });
  });

  test("a task that kills its workers ends as a failure", async () => {
    const { url } = await startRedis();
    const failing = errorOf(crossValidate(lasting(1000), X, y, { folds: 2, executor: executorOf(url) }));
    for (let deaths = 0; deaths < 3; deaths++) {
      const worker = await startWorker(url, { lockSeconds: 1, threads: 2 });
      await worker.until(/started/, 2);
      await worker.stop();
    }
    await startWorker(url, { lockSeconds: 1, threads: 2 });
    expect(await failing).toMatchObject({
      code: "WORKER_FAILED",
      message: expect.stringMatching(/its worker 3 times/),
    });
  });

  test.each(["SIGKILL", "SIGSTOP"])(
    "when Redis gets %s for good, the search and the worker give up",
    async (signal) => {
      const server = await startRedis();
      const worker = await startWorker(server.url, { patienceSeconds: 2 });
      const executor = executorOf(server.url, { patienceSeconds: 2 });
      const failing = errorOf(crossValidate(lasting(1000), X, y, { executor }));
      await worker.until(/started/);
      server.send(signal);
      expect(await failing).toMatchObject({ code: "REDIS_FAILED", message: expect.stringMatching(/not answered/) });
      expect(await worker.ended).toMatchObject({ status: 1, stderr: expect.stringMatching(/not answered/) });
    },
  );
});
