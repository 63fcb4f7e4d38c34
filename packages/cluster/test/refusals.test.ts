import { inspect as shown } from "node:util";
import { crossValidate, SVC } from "@svm/core";
import { Queue } from "bullmq";
import { afterEach, describe, expect, test } from "vitest";
import { expectRefusal } from "../../../test-support/checks.js";
import { lacksRedis, startRedis, stopAll } from "../../../test-support/redis.js";
import { redisExecutor, runWorker } from "../dist/index.js";
import { parseAddress } from "../src/address.js";
import { dataKey, QUEUE, QUEUE_OPTIONS } from "../src/protocol.js";
import { hashOf, toBytes } from "../src/serialization.js";
import { errorOf, executorOf, inspect, KEYS, search, startWorker, X, y } from "./cluster.js";

afterEach(stopAll);

test.each([
  undefined,
  "s3cret",
  { url: "" },
  { url: ":s3cret@host" },
  { url: "http://:s3cret@host" },
  { url: "redis://:s3cret@" },
  { url: "redis://:s3cret%@host" },
  { url: "redis://user:s3cret/x@host" },
  { url: "redis://s3cret:123#x@host" },
  { url: "redis://host?password=s3cret" },
  { url: "redis://host", keepSeconds: "redis://:s3cret@host" },
])("%j is refused without being quoted", (options) => {
  expect(shown(expectRefusal(() => redisExecutor(options), "INVALID_OPTION"))).not.toContain("s3cret");
});

test("a URL gives the login, the database and TLS", () => {
  expect(parseAddress("rediss://me:a%2Fb@queue.example/3")).toEqual({
    name: "queue.example:6379",
    options: {
      ...{ host: "queue.example", port: 6379, db: 3 },
      ...{ username: "me", password: "a/b", tls: { servername: "queue.example" } },
    },
  });
});

describe.skipIf(lacksRedis)("refusals", () => {
  test("a function kernel", async () => {
    const executor = executorOf((await startRedis()).url);
    const error = await errorOf(crossValidate(new SVC({ kernel: (a, b) => a[0] * b[0] }), X, y, { executor }));
    expect(error).toMatchObject({ code: "INVALID_OPTION", message: expect.stringMatching(/never code.*function/) });
  });

  test("a wrong password, and a Redis that is silent or gone", async () => {
    const server = await startRedis(() => ["--requirepass", "right"]);
    const expectFailure = async (login, pattern, connectSeconds = 60) => {
      const options = { url: `redis://${login}127.0.0.1:${server.port}`, connectSeconds };
      const attempts = [search({ executor: redisExecutor(options) }), runWorker(options)];
      for (const error of await Promise.all(attempts.map(errorOf))) {
        expect(error).toMatchObject({
          name: "SvmError",
          code: "REDIS_FAILED",
          message: expect.stringMatching(pattern),
        });
        expect(shown(error, { depth: 9, showHidden: true })).not.toContain("s3cret");
      }
    };
    await expectFailure(":s3cret@", /refused the login/);
    await expectFailure("", /refused the login/);
    server.send("SIGSTOP");
    await expectFailure(":s3cret@", /not answered for 0.5 s/, 0.5);
    await server.kill();
    await expectFailure(":s3cret@", /ECONNREFUSED/);
  });

  test("no worker, and a Redis with no room", async () => {
    const { url } = await startRedis();
    const [redis, executor] = [inspect(url), executorOf(url, { connectSeconds: 2 })];
    await expect(search({ executor })).rejects.toThrow(/No worker.*runWorker/);
    expect(await redis.llen(`${KEYS}:tasks:wait`)).toBe(0);
    await redis.flushall();
    await redis.config("SET", "maxmemory", 1);
    await expect(search({ executor })).rejects.toThrow(/Cannot use Redis.*maxmemory/);
  });

  test("a worker refuses malformed jobs and goes on, and a search refuses a damaged result", async () => {
    const { url } = await startRedis();
    const [worker, redis] = [await startWorker(url), inspect(url)];
    const queue = new Queue(QUEUE, { ...QUEUE_OPTIONS, connection: redis });
    const data = toBytes({ rows: [{}], y: [1, 2] });
    await redis.hset(dataKey(hashOf([data])), 0, data);
    const task = { recipe: [{ name: "SVC", options: {} }], fold: 0, path: null, output: "predictions" };
    const fields = { dataId: "id", dataHash: hashOf([data]), dataParts: 1, keepMs: 1000 };
    const jobOf = (task) => ({ ...fields, task: toBytes(task).toString("base64") });
    const misshapen = { ...task, path: ["1"] };
    for (const [sent, jobId, reason] of [
      [{ code: "1 + 1" }, "a", /not a task of a search/],
      [jobOf(task), "b", /does not match its hash/],
      [jobOf(misshapen), hashOf(["id", misshapen]), /task is malformed/],
      [jobOf(task), hashOf(["id", task]), /data is malformed/],
    ]) {
      await queue.add("task", sent, { jobId });
      await worker.until(reason);
    }
    const executor = executorOf(url);
    const results = await search({ executor });
    await redis.set((await redis.keys(`${KEYS}:result:*`))[0], "rubbish");
    await expect(search({ executor })).rejects.toThrow(/result.*damaged/);
    expect(await search({ executor })).toStrictEqual(results);
  });
});
