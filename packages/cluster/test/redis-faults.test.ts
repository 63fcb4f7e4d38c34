import { once } from "node:events";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { crossValidate } from "@svm/core";
import { afterAll, describe, expect, test, vi } from "vitest";
import { lacksRedis, onStop, startRedis, stopAll, temporaryFolder } from "../../../test-support/redis.js";
import manifest from "../package.json" with { type: "json" };
import {
  errorOf,
  executorOf,
  inspect,
  lasting,
  PACKAGE,
  runModule,
  search,
  startWorker,
  untilWaiting,
  X,
  y,
} from "./cluster.js";

// These tests mostly wait, so they run at the same time.
afterAll(stopAll);

const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 50 });
const redisFailed = (pattern) => ({ code: "REDIS_FAILED", message: expect.stringMatching(pattern) });
const exited = (pattern) => ({ status: 1, stderr: expect.stringMatching(pattern) });

/** Eviction removes whole keys, as this does. */
async function evict(redis, pattern) {
  const keys = await redis.keys(pattern);
  return keys.length > 0 ? redis.del(keys) : 0;
}

/** Makes the server a replica of another, as a failover does. */
const demote = async (redis) => redis.replicaof("127.0.0.1", (await startRedis(() => ["--requirepass", "x"])).port);

const OUTAGES = [
  ["read-only", demote, (redis) => redis.replicaof("NO", "ONE"), /READONLY.*primary/],
  [
    "full",
    (redis) => redis.config("SET", "maxmemory", 1),
    (redis) => redis.config("SET", "maxmemory", 0),
    /OOM.*more memory/,
  ],
  [
    "short of replicas",
    (redis) => redis.config("SET", "min-replicas-to-write", 1),
    (redis) => redis.config("SET", "min-replicas-to-write", 0),
    /NOREPLICAS/,
  ],
];

describe.skipIf(lacksRedis).concurrent("lost keys", () => {
  test.each([
    ["the list of waiting jobs", "svm:*tasks:wait"],
    ["the jobs", `svm:*tasks:${"?".repeat(64)}`],
    ["every key", "*"],
  ])("a search survives the eviction of %s", async (_, pattern) => {
    const { url } = await startRedis();
    const [redis, searching] = [inspect(url), search({ executor: executorOf(url) })];
    await untilWaiting(redis, 12);
    expect(await evict(redis, pattern)).toBeGreaterThan(0);
    await startWorker(url);
    expect(await searching).toStrictEqual(await search());
  });

  test("a search survives the eviction of the list of active jobs, after their worker died", async () => {
    const { url } = await startRedis();
    const worker = await startWorker(url, { threads: 2 });
    const searching = crossValidate(lasting(1), X, y, { folds: 2, executor: executorOf(url) });
    await worker.until(/started/, 2);
    await worker.stop();
    expect(await evict(inspect(url), "svm:*tasks:active")).toBe(1);
    await startWorker(url, { threads: 2 });
    expect((await searching).scores).toHaveLength(2);
  });

  test("a search gives up on a Redis that keeps evicting its jobs, and the next one succeeds", async () => {
    const { url } = await startRedis();
    const [redis, executor] = [inspect(url), executorOf(url)];
    const evicting = setInterval(() => evict(redis, "svm:*tasks:wait").catch(() => {}), 20);
    onStop(() => clearInterval(evicting));
    expect(await errorOf(search({ executor }))).toMatchObject(redisFailed(/keeps losing.*noeviction/));
    clearInterval(evicting);
    await startWorker(url);
    expect(await search({ executor })).toStrictEqual(await search());
  });

  test("every key of a killed search expires", async () => {
    const { url } = await startRedis();
    const redis = inspect(url);
    const searching = runModule(`
      import { redisExecutor } from "@svm/cluster";
      import { crossValidate, SVC } from "@svm/core";
      const executor = redisExecutor({ url: "${url}", connectSeconds: 60, keepSeconds: 1 });
      await crossValidate(new SVC(), ${JSON.stringify(X)}, ${JSON.stringify(y)}, { folds: 3, executor });`);
    await untilWaiting(redis, 3);
    await eventually(async () => expect(await redis.pttl((await redis.keys("svm:*tasks:id"))[0])).toBeGreaterThan(0));
    await searching.stop();
    await eventually(async () => expect(await redis.keys("*")).toEqual([]));
  });
});

describe.skipIf(lacksRedis).concurrent("refused commands", () => {
  test.each(OUTAGES)(
    "when Redis stays %s, the search and the worker give up and say why",
    async (_, begin, __, cause) => {
      const { url } = await startRedis();
      const worker = await startWorker(url, { patienceSeconds: 2 });
      const failing = errorOf(
        crossValidate(lasting(1000), X, y, { executor: executorOf(url, { patienceSeconds: 2 }) }),
      );
      await worker.until(/started/);
      await begin(inspect(url));
      expect(await failing).toMatchObject(redisFailed(cause));
      expect(await worker.ended).toMatchObject(exited(cause));
      await expect(startWorker(url)).rejects.toThrow(cause);
    },
  );

  test.each(OUTAGES)("a search goes on after Redis was %s for a moment", async (_, begin, end) => {
    const { url } = await startRedis();
    const [worker, redis] = [await startWorker(url, { threads: 2, lockSeconds: 2 }), inspect(url)];
    const searching = crossValidate(lasting(1), X, y, { folds: 2, executor: executorOf(url) });
    await worker.until(/started/, 2);
    await begin(redis);
    await worker.until(/was (dropped|refused)/);
    await end(redis);
    expect((await searching).scores).toHaveLength(2);
  });

  test("a search goes on when BullMQ fails a job because Redis refused to finish it", async () => {
    const { url } = await startRedis();
    const [worker, redis] = [await startWorker(url, { threads: 1 }), inspect(url)];
    const searching = crossValidate(lasting(1), X, y, { folds: 2, executor: executorOf(url) });
    await worker.until(/started/);
    const [active] = await redis.keys("svm:*:tasks:active");
    const event = ["event", "failed", "jobId", await redis.lindex(active, 0), "failedReason", "NOREPLICAS"];
    await redis.xadd(active.replace(/active$/, "events"), "*", ...event);
    expect((await searching).scores).toHaveLength(2);
  });

  test("after a failover, the search and the worker follow their address to the new primary", async () => {
    const servers = [await startRedis(), await startRedis()];
    const proxy = createServer((client) => {
      const server = connect(servers[0].port, "127.0.0.1").on("error", () => client.destroy());
      client
        .on("error", () => server.destroy())
        .pipe(server)
        .pipe(client);
    }).listen(0, "127.0.0.1");
    onStop(() => void proxy.close());
    await once(proxy, "listening");
    const url = `redis://127.0.0.1:${proxy.address().port}`;
    const worker = await startWorker(url, { threads: 2 });
    const searching = crossValidate(lasting(1), X, y, { folds: 3, executor: executorOf(url) });
    await worker.until(/started/);
    await inspect(servers.shift().url).replicaof("127.0.0.1", servers[0].port);
    expect((await searching).scores).toHaveLength(3);
  });

  const addUser = async ({ url }, ...rules) => {
    await inspect(url).acl("SETUSER", "limited", "on", ">secret", "~svm:*", "+@all", "-@admin", ...rules);
    return url.replace("//", "//limited:secret@");
  };

  test.each(["bzpopmin", "rpoplpush", "hget"])(
    "a worker that may not run %s exits, and fails no search",
    async (command) => {
      const server = await startRedis();
      const [limited, url] = [await addUser(server, `-${command}`), server.url];
      const worker = await startWorker(limited);
      const searching = search({ executor: executorOf(url) });
      searching.catch(() => {});
      expect(await worker.ended).toMatchObject(exited(/ACL rules/));
      await startWorker(url, { lockSeconds: 2 });
      expect(await searching).toStrictEqual(await search());
    },
  );

  test("the ACL rules that the message gives are enough", async () => {
    const server = await startRedis();
    const executor = executorOf(await addUser(server, "-lpush"));
    expect(await errorOf(search({ executor }))).toMatchObject(redisFailed(/~svm:\* \+@all -@admin/));
    await startWorker(await addUser(server));
    expect(await search({ executor })).toStrictEqual(await search());
  });

  test("a worker exits when Redis has no room for its blocking connection", async () => {
    const { url } = await startRedis();
    const [worker, redis] = [await startWorker(url, { patienceSeconds: 1 }), inspect(url)];
    await redis.config("SET", "maxclients", 2);
    await redis.client("KILL", "ID", /id=(\d+).*name=svm/.exec(await redis.client("LIST"))[1]);
    expect(await worker.ended).toMatchObject(exited(/second connection/));
  });
});

describe.skipIf(lacksRedis).concurrent("unfit workers", () => {
  test("a worker of another version takes no task, and is named if there is no other", async () => {
    const [{ url }, folder] = [await startRedis(), temporaryFolder()];
    const built = readFileSync(`${PACKAGE}dist/index.js`, "utf8");
    writeFileSync(`${folder}/other.mjs`, built.replace(`"${manifest.version}"`, '"99.0.0"'));
    symlinkSync(`${PACKAGE}node_modules`, `${folder}/node_modules`);
    const [other, worker] = await Promise.all([startWorker(url, {}, `${folder}/other.mjs`), startWorker(url)]);
    expect(await search({ executor: executorOf(url) })).toStrictEqual(await search());
    await worker.stop();
    expect(await errorOf(search({ folds: 2, executor: executorOf(url, { connectSeconds: 2 }) }))).toMatchObject({
      code: "WORKER_FAILED",
      message: expect.stringMatching(`No worker of version ${manifest.version}\\+format\\d+ .*run version 99.0.0`),
    });
    expect(other.log()).not.toMatch(/Task/);
  });

  test("a worker that may not start threads exits before it takes a task", async () => {
    const { url } = await startRedis();
    const flags = ["--permission", "--allow-net"].filter((flag) => process.allowedNodeEnvironmentFlags.has(flag));
    const NODE_OPTIONS = `${flags.join(" ") || "--experimental-permission"} --allow-fs-read=*`;
    const code = `import { runWorker } from "@svm/cluster"; await runWorker({ url: "${url}", connectSeconds: 60 });`;
    const worker = runModule(code, { env: { ...process.env, NODE_OPTIONS } });
    expect(await worker.ended).toMatchObject(exited(/cannot start a thread/));
  });
});
