// Back ends and threads, as a user meets them.
import { spawnSync } from "node:child_process";
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { BACKEND_NAMES, lacksNative } from "../../../test-support/backends.js";
import { expectClose, expectRefusal, withoutWasm } from "../../../test-support/checks.js";
import { randomClasses } from "../../../test-support/samples.js";
import { cpuQuota } from "../../model/src/runtime/host.js";
import { LinearSVC, loadModel, SVC } from "../src/index.js";
import { loadModel as loadAlone } from "../src/predict.js";
import { withWorker } from "../src/runtime/with-worker.js";
import { WORKERS } from "../src/runtime/workers.js";

const { X, y } = randomClasses(new Random(1), 200, 3);

function runProgram(body, flags = []) {
  const program = `import { SVC } from ${JSON.stringify(new URL("../dist/index.js", import.meta.url).href)};
    const X = Array.from({ length: 6000 }, (_, k) => Array.from({ length: 20 }, (_, j) => Math.sin(k * (j + 1))));
    const y = X.map(([a, b]) => a * b > 0);
    ${body}`;
  const { status, stdout, stderr } = spawnSync(process.execPath, [...flags, "--input-type=module", "-e", program], {
    encoding: "utf8",
    timeout: 100_000,
  });
  expect([status, stderr]).toEqual([0, ""]);
  return JSON.parse(stdout);
}

test.each(BACKEND_NAMES)("%s fits, says so in its report, and its model runs on every back end", async (backend) => {
  const model = new SVC({ backend }).fit(X, y);
  const saved = JSON.stringify(model);
  const onWorker = await new SVC({ backend }).fitAsync(X, y);
  expect([model, loadModel(saved), onWorker].map(({ report }) => report.backend)).toEqual([backend, backend, backend]);
  for (const other of BACKEND_NAMES)
    for (const load of [loadModel, loadAlone])
      expectClose(load(saved, { backend: other }).decisionFunction(X), model.decisionFunction(X), 1e-12);
});

test("auto takes the fastest that is there, and one that is asked for and absent is an error", () => {
  expect(new SVC().fit(X, y).report.backend).toBe(BACKEND_NAMES[0]);
  expect(new LinearSVC({ backend: "plain" }).fit(X, y).report.backend).toBe("plain");
  withoutWasm(() => expectRefusal(() => new SVC({ backend: "wasm" }).fit(X, y), "NOT_AVAILABLE", /wasm.*SIMD/));
  expectRefusal(() => new SVC({ backend: "cuda" }), "INVALID_OPTION", /"native"/);
  expectRefusal(() => loadAlone(new SVC().fit(X, y).toJSON(), { backend: "cuda" }), "INVALID_OPTION", /"native"/);
  const body = `const fit = (backend) => new SVC({ backend }).fit(X.slice(0, 50), y.slice(0, 50)).report.backend;
    try { fit("native"); } catch ({ code }) { console.log(JSON.stringify([fit("auto"), code])); }`;
  expect(runProgram(body, ["--no-addons"])).toEqual(["wasm", "NOT_AVAILABLE"]);
});

test.skipIf(lacksNative || process.platform !== "linux")(
  "native threads start no worker, sleep when idle, and let the process end",
  () => {
    const body = `const { readdirSync } = await import("node:fs");
    let workers = 0;
    process.on("worker", () => workers++);
    const before = readdirSync("/proc/self/task").length;
    new SVC({ threads: 3 }).fit(X, y);
    await new Promise((resolve) => setTimeout(resolve, 300));
    const idleFrom = process.cpuUsage();
    await new Promise((resolve) => setTimeout(resolve, 500));
    console.log(JSON.stringify([workers, readdirSync("/proc/self/task").length - before, process.cpuUsage(idleFrom).user < 250_000]));`;
    expect(runProgram(body)).toEqual([0, 2, true]);
  },
);

test("a call whose worker dies is rejected, and the next gets a new worker", async () => {
  // The pool hands out its oldest idle worker first, so with the others taken this one is known.
  const taken = Array.from({ length: 8 }, () => WORKERS.take());
  WORKERS.giveBack(taken[0]);
  const call = {
    kind: "fit",
    recipe: [{ name: "SVC", options: { C: 1e9, solver: "smo" } }],
    X,
    y: X.map((_, k) => k % 2),
    options: {},
    reports: true,
  };
  await expect(withWorker(1, undefined, (worker) => worker.call(call, () => taken[0].stop()))).rejects.toMatchObject({
    code: "WORKER_FAILED",
  });
  for (const thread of taken) thread.stop();
  expect((await new SVC().fitAsync(X, y)).report.warnings).toEqual([]);
});

test.each([
  ["no control groups", {}, Infinity],
  ["no limit", { "/proc/self/cgroup": "0::/\n", "/sys/fs/cgroup/cpu.max": "max 100000\n" }, Infinity],
  ["a container", { "/proc/self/cgroup": "0::/\n", "/sys/fs/cgroup/cpu.max": "150000 100000\n" }, 1.5],
  [
    "a limit on a parent",
    {
      "/proc/self/cgroup": "0::/a/b\n",
      "/sys/fs/cgroup/a/cpu.max": "200000 100000\n",
      "/sys/fs/cgroup/a/b/cpu.max": "max 100000\n",
    },
    2,
  ],
  [
    "version 1",
    {
      "/proc/self/cgroup": "5:cpuset:/x\n3:cpu,cpuacct:/docker/1\n0::/\n",
      "/sys/fs/cgroup/cpu/cpu.cfs_quota_us": "50000\n",
      "/sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n",
    },
    0.5,
  ],
])("the CPU quota with %s", (_, files, cores) => {
  expect(cpuQuota((path) => files[path] ?? "")).toBe(cores);
});
