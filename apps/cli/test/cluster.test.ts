import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { VERSION } from "../../../packages/cluster/src/protocol.js";
import { dataText } from "../../../test-support/libsvm.js";
import { lacksRedis, startProcess, startRedis, stopAll, temporaryFolder } from "../../../test-support/redis.js";
import { CLI, scratchFolder } from "./run.js";

const { cwd, svm, json, write } = scratchFolder();
const X = Array.from({ length: 1600 }, (_, k) => [Math.sin(k), Math.cos(7 * k), Math.sin(3.3 * k)]);
const y = X.map(([a, b], k) => Number(a * b > 0 !== (k % 6 === 0)));
write("rows.svm", dataText(X, y));
const TUNE = ["tune", "rows.svm", "-C", "1,10", "--gamma", "1,2,4,8", "--folds", "3", "--hold-out", "0"];

const start = (args, variables = {}, program = CLI) =>
  startProcess(process.execPath, [program, ...args], { cwd, env: { ...process.env, SVM_REDIS_URL: "", ...variables } });

async function expectLocalResults(tuning) {
  const { status, stdout, stderr } = await tuning.ended;
  expect(status, stderr).toBe(0);
  const local = await json(...TUNE);
  expect(JSON.parse(stdout)).toMatchObject({ best: local.best, results: local.results });
}

afterEach(stopAll);

test("no address is assumed, and no slip prints a password", async () => {
  const url = "redis://me:s3cret@127.0.0.1:none";
  const slips = [
    [["worker"], /SVM_REDIS_URL/],
    [[...TUNE, "--redis"], /SVM_REDIS_URL/],
    [["worker", "--redis", url], /must look like/],
    [["worker", `--reids=${url}`], /unknown option/],
    [["worker", "--threads", url], /must be a number/],
    [["tune", url], /error/],
    [[...TUNE, "--metric", url.replace("s3cret", "s3cret".repeat(9))], /metric/],
  ];
  for (const [args, pattern] of slips) {
    const { status, stderr } = await svm(args);
    expect(status).toBeGreaterThan(0);
    expect(stderr).toMatch(pattern);
    expect(stderr).not.toContain("s3cret");
  }
});

test("without @svm/cluster, svm works and says how to install it", async () => {
  const [folder, modules] = [temporaryFolder(), join(dirname(CLI), "../node_modules")];
  cpSync(dirname(CLI), folder, { recursive: true });
  cpSync(`${modules}/../package.json`, `${folder}/package.json`);
  mkdirSync(`${folder}/node_modules/@svm`, { recursive: true });
  const others = readdirSync(modules).filter((name) => !/^[.@]/.test(name));
  const ours = readdirSync(`${modules}/@svm`).filter((name) => name !== "cluster");
  for (const name of [...ours.map((name) => `@svm/${name}`), ...others])
    symlinkSync(realpathSync(`${modules}/${name}`), `${folder}/node_modules/${name}`);
  const run = (...args) => start(args, { NODE_PATH: "" }, `${folder}/svm.js`).ended;
  expect((await run("worker", "--help")).stdout).toMatch(/Example:\n {2}svm worker --redis/);
  const stderr = expect.stringMatching(/needs the package @svm\/cluster.*npm install/);
  expect(await run("worker", "--redis", "unread")).toMatchObject({ status: 1, stderr });
});

describe.skipIf(lacksRedis)("svm tune --redis", () => {
  test("resumes after being killed, and runs no task twice", async () => {
    const { url } = await startRedis();
    const workers = [0, 1].map(() => start(["worker", "--redis", url, "--threads", "1"]));
    for (const worker of workers) await worker.until(/Ready/);
    const first = start([...TUNE, "--json", "--redis", url]);
    await workers[0].until(/finished/);
    expect((await first.stop()).stdout).toBe("");
    await expectLocalResults(start([...TUNE, "--json", "--redis", url]));
    expect((await workers[0].stop("SIGINT")).status).toBe(0);
    expect((await workers[1].stop("SIGTERM")).status).toBe(0);
    expect(workers[0].count(/started/) + workers[1].count(/started/)).toBe(12);
  });

  test("learns the kernel that it learns on this machine", async () => {
    const lines = X.slice(0, 700).map((row, k) => `${row},${y[k]}\n`);
    write("rows.csv", `a,b,c,label\n${lines.join("")}`);
    const { url } = await startRedis();
    await start(["worker", "--redis", url, "--threads", "1"]).until(/Ready/);
    const { status, stdout, stderr } = await start(["tune", "rows.csv", "--json", "--redis", url]).ended;
    expect(status, stderr).toBe(0);
    const { results, encoding } = await json("tune", "rows.csv");
    expect(encoding.weights.c).toBeLessThan(encoding.weights.a);
    expect(JSON.parse(stdout)).toMatchObject({ results, encoding });
  });

  test("Ctrl-C withdraws the waiting tasks", async () => {
    const { url, port } = await startRedis();
    const worker = start(["worker", "--redis", url, "--threads", "1"]);
    await worker.until(/Ready/);
    const endless = ["--type", "perceptron", "--grid", "epochs=100000000000", "--time-limit", "1000"];
    const tuning = start(["tune", "rows.svm", ...endless, "--redis", url]);
    const waiting = () => Number(execFileSync("redis-cli", ["-p", String(port), "llen", `svm:${VERSION}:tasks:wait`]));
    await vi.waitFor(() => expect(waiting(), tuning.log()).toBe(4), { timeout: 60_000 });
    expect((await tuning.stop("SIGINT")).status).toBe(130);
    expect(waiting()).toBe(0);
  });

  test("takes a password and TLS from the environment, and only when asked", async () => {
    const [key, certificate] = [`${cwd}/key.pem`, `${cwd}/certificate.pem`];
    const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1".split(" ");
    execFileSync("openssl", [...request, "-keyout", key, "-out", certificate], { stdio: "ignore" });
    const { port } = await startRedis((port) => [
      ...["--port", 0, "--tls-port", port, "--tls-auth-clients", "no", "--requirepass", "s3cret/@"],
      ...["--tls-cert-file", certificate, "--tls-key-file", key],
    ]);
    const SVM_REDIS_URL = `rediss://:s3cret%2F%40@127.0.0.1:${port}/2`;
    const untrusting = await start(["worker"], { SVM_REDIS_URL }).ended;
    expect(untrusting).toMatchObject({ status: 1, stderr: expect.stringMatching(/certificate/) });
    const quick = [...TUNE, "--search-rows", "60"];
    expect((await start(quick, { SVM_REDIS_URL }).ended).status).toBe(0);

    const variables = { SVM_REDIS_URL, NODE_EXTRA_CA_CERTS: certificate };
    const worker = start(["worker"], variables);
    await worker.until(/Ready/);
    const tuning = start([...quick, "--redis"], variables);
    expect((await tuning.ended).status, tuning.log()).toBe(0);
    await worker.until(/finished/, 12);
    expect(untrusting.stderr + worker.log() + tuning.log()).not.toContain("s3cret");
  });
});
