import { CsrMatrix, crossValidate, gridSearch, Pipeline, SVC, SVR, TableEncoder } from "@svm/core";
import { afterEach, describe, expect, test } from "vitest";
import { lacksRedis, startRedis, stopAll } from "../../../test-support/redis.js";
import { csrParts } from "../../../test-support/samples.js";
import { executorOf, inspect, KEYS, search, startWorker, untilWaiting, X, y } from "./cluster.js";

afterEach(stopAll);

describe.skipIf(lacksRedis)("a search through Redis", () => {
  test("two workers give exactly the local results, for every kind of data", async () => {
    const { url } = await startRedis();
    const workers = await Promise.all([startWorker(url), startWorker(url, { threads: 2 })]);
    const executor = executorOf(url);
    const table = X.map(([a, b], k) => ({
      a: k % 9 ? a : NaN,
      b: k % 7 ? b : undefined,
      day: new Date(Date.UTC(2020, 0, k)),
      colour: y[k] ? "red" : k % 5 ? "blue" : null,
    }));
    const [names, sides] = [y.map((label, k) => (k % 3 ? String(label) : "1")), X.map(([a]) => Math.sign(a - 0.01))];
    const sparse = new CsrMatrix(...csrParts(X.map(([a, b]) => [a, 0, Math.max(b, 0)])));
    const sampleWeight = X.map((_, k) => k % 4);
    const products = X.map(([a, b]) => X.map(([c, d]) => (a * c + b * d) ** 2));
    const resultsOf = async (searching) => (await searching).results;
    const searches = [
      search,
      (options) => resultsOf(gridSearch(new SVC({ kernel: "linear" }), { C: [1, 1, Infinity] }, X, y, options)),
      (options) => crossValidate(new SVC({ C: Infinity }), X, sides, { ...options, metric: "rocAuc" }),
      (options) => crossValidate(new SVC({ classWeight: [["1", 2]] }), sparse, names, { ...options, sampleWeight }),
      (options) => crossValidate(new Pipeline([new TableEncoder(), new SVC()]), table, y, options),
      (options) => crossValidate(new SVC({ kernel: "precomputed" }), products, y, options),
      (options) => crossValidate(new SVR(), X, sampleWeight, options),
      (options) => crossValidate(new SVR(), X, sampleWeight, { ...options, orderBy: [...X.keys()] }),
      (options) => crossValidate(new SVC({ calibration: "observed" }), X, y, { ...options, metric: "logLoss" }),
    ];
    for (const run of searches) expect(await run({ executor })).toStrictEqual(await run({}));
    for (const worker of workers) expect(worker.count(/finished/)).toBeGreaterThan(0);
  });

  test("a task is a whole path, the data is sent once, everything expires, and a repeat needs no worker", async () => {
    const { url } = await startRedis();
    const [worker, redis] = [await startWorker(url, { threads: 2 }), inspect(url)];
    const seen = [];
    const executor = executorOf(url, { keepSeconds: 5000 });
    const results = await search({ executor, onProgress: ({ done }) => seen.push(done) });
    expect(seen.at(-1)).toBe(36);
    expect((await worker.stop("SIGTERM")).status).toBe(0);
    expect([worker.count(/started: fold \d, 3 fits/), worker.count(/fetched its data/)]).toEqual([12, 1]);

    const kept = [...(await redis.keys(`${KEYS}:data:*`)), ...(await redis.keys(`${KEYS}:result:*`))];
    expect(kept).toHaveLength(13);
    for (const key of kept) expect(Math.ceil((await redis.ttl(key)) / 5000)).toBe(1);
    expect(await search({ executor })).toStrictEqual(results);
  });

  test("data of several parts arrives whole", async () => {
    const { url } = await startRedis();
    await startWorker(url);
    const wide = X.map((row, k) => Float64Array.from({ length: 4000 }, (_, j) => row[j % 2] + Math.sin(j * k)));
    const run = (executor) => crossValidate(new SVC(), wide, y, { folds: 2, metric: "rocAuc", executor });
    expect(await run(executorOf(url))).toStrictEqual(await run(undefined));
    const redis = inspect(url);
    expect(await redis.hlen((await redis.keys(`${KEYS}:data:*`))[0])).toBe(3);
  });

  test("searches at once do not mix, and identical ones share their tasks", async () => {
    const { url } = await startRedis();
    const executor = executorOf(url);
    const other = y.map((label, k) => label !== (k % 5 === 0));
    const searching = Promise.all([search({ executor }), search({ executor }, other), search({ executor })]);
    await untilWaiting(inspect(url), 24);
    const workers = await Promise.all([startWorker(url), startWorker(url)]);
    const expected = [await search(), await search({}, other), await search()];
    expect(expected[0]).not.toEqual(expected[1]);
    expect(await searching).toStrictEqual(expected);
    for (const worker of workers) await worker.stop("SIGTERM");
    expect(workers[0].count(/started/) + workers[1].count(/started/)).toBe(24);
  });

  test("an abort withdraws the waiting tasks, but a search that shares them still ends", async () => {
    const { url } = await startRedis();
    const [redis, executor] = [inspect(url), executorOf(url)];
    const startAndAbort = async (meanwhile) => {
      const controller = new AbortController();
      const searching = search({ executor, signal: controller.signal });
      await untilWaiting(redis, 12);
      await meanwhile?.();
      controller.abort(new Error("enough"));
      await expect(searching).rejects.toThrow("enough");
    };
    await startAndAbort();
    expect(await redis.llen(`${KEYS}:tasks:wait`)).toBe(0);

    let sharing;
    await startAndAbort(async () => {
      await redis.config("RESETSTAT");
      sharing = search({ executor });
      // Its listener shows that it has begun.
      while (!(await redis.info("commandstats")).includes("xrevrange"));
    });
    await startWorker(url);
    expect(await sharing).toStrictEqual(await search());
  });
});
