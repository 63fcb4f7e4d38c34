import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { randomClasses } from "../../../test-support/samples.js";
import * as svm from "../src/index.js";

const { X, y } = randomClasses(new Random(4), 90, 3, 3);
const large = randomClasses(new Random(5), 4500, 6);
const withoutTimes = (model) => JSON.stringify(model, (name, value) => (name === "seconds" ? 0 : value));

function runScript(code, ...flags) {
  const options = { cwd: fileURLToPath(new URL("..", import.meta.url)), encoding: "utf8", timeout: 60_000 };
  const prelude = 'import * as svm from "./dist/index.js"; const X = [[0], [1], [2], [3]], y = [0, 0, 1, 1];';
  return spawnSync(process.execPath, [...flags, "--input-type=module", "-e", prelude + code], options);
}

test.each(["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM", "LinearSVC", "LinearSVR", "SGDClassifier", "Perceptron"])(
  "%s gives the model that fit gives",
  async (name) => {
    const estimator = new svm.Pipeline([new svm.MinMaxScaler(), new svm[name]()]);
    const options = { sampleWeight: y.map((_, row) => 1 + (row % 2)), zeroBased: true };
    expect(withoutTimes(await estimator.fitAsync(X, y, options))).toBe(withoutTimes(estimator.fit(X, y, options)));
  },
);

test("objects behind proxies, a warm start and threads within the worker all cross over", async () => {
  const rows = new Proxy(
    X.map(([a, b]) => new Proxy({ a, b, note() {} }, {})),
    {},
  );
  const pipeline = new svm.Pipeline([new svm.TableEncoder({ ignore: ["note"] }), new svm.SVR()]);
  const warmStart = pipeline.fit(rows, y);
  expect(withoutTimes(await pipeline.fitAsync(rows, new Proxy(y, {}), { warmStart }))).toBe(
    withoutTimes(pipeline.fit(rows, y, { warmStart })),
  );
  const fitted = await new svm.SVC({ threads: 3 }).fitAsync(large.X, large.y);
  expect(fitted.dualCoef).toEqual(new svm.SVC({ threads: 1 }).fit(large.X, large.y).dualCoef);
});

test("a refusal comes back whole", async () => {
  const error = await new svm.SVC({ C: Infinity, kernel: "linear" })
    .fitAsync([[0], [1], [2]], [0, 1, 0])
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(svm.SvmError);
  expect(error).toMatchObject({ code: "NOT_SEPARABLE", rows: [0, 1, 2] });
  await expect(new svm.SVC().fitAsync([[0], [NaN]], [0, 1])).rejects.toMatchObject({ code: "INVALID_DATA" });
  await expect(new svm.SVC().fitAsync(X, y, { signal: true })).rejects.toMatchObject({ code: "INVALID_OPTION" });
});

test("timers run during a fit, and a timer's abort ends it", async () => {
  const controller = new AbortController();
  const fractions = [];
  const onProgress = ({ fraction }) => {
    if (fractions.push(fraction) === 1) setTimeout(() => controller.abort());
  };
  const slow = new svm.SVC({ C: 1e6, gamma: 1, solver: "smo", tol: 1e-12 });
  await expect(slow.fitAsync(large.X, large.y, { signal: controller.signal, onProgress })).rejects.toMatchObject({
    name: "AbortError",
  });
  expect(fractions).not.toContain(1);
  await expect(new svm.OneClassSVM().fitAsync(X, { signal: AbortSignal.abort("early") })).rejects.toBe("early");
  await new svm.SVC().fitAsync(X, y, { onProgress: ({ fraction }) => fractions.push(fraction) });
  expect(fractions.at(-1)).toBe(1);
});

test("more fits than workers wait their turn", async () => {
  const costs = Array.from({ length: 24 }, (_, k) => 1 + k);
  const models = await Promise.all(costs.map((C) => new svm.SVC({ C }).fitAsync(X, y)));
  expect(models.map(({ report }) => report.dualObjective)).toEqual(
    costs.map((C) => new svm.SVC({ C }).fit(X, y).report.dualObjective),
  );
});

test("a function kernel runs on this thread, and says so", async () => {
  const model = await new svm.SVC({ kernel: (a, b) => a[0] * b[0] }).fitAsync(X, y);
  expect(model.report.warnings.map(({ code }) => code)).toEqual(["NO_WORKER"]);
});

test("a process waits for its fit and then ends, and manages where workers are forbidden", () => {
  const code = `const model = await new svm.SVC().fitAsync(X, y);
    const { results } = await svm.gridSearch(new svm.SVC(), { C: [1, 2] }, X, y, { folds: 2 });
    console.log(model.score(X, y), results.length, model.report.warnings.map(({ code }) => code).join());`;
  expect(runScript(code)).toMatchObject({ status: 0, stdout: "1 2 \n" });
  const permission = process.allowedNodeEnvironmentFlags.has("--permission")
    ? "--permission"
    : "--experimental-permission";
  expect(runScript(code, permission, "--allow-fs-read=*")).toMatchObject({ status: 0, stdout: "1 2 NO_WORKER\n" });
});

test("a worker that dies is an error, not a wait", () => {
  const { stdout } = runScript(`let worker;
    process.on("worker", (started) => { worker ??= started; });
    const rows = Array.from({ length: 3000 }, (_, k) => [Math.sin(k), Math.cos(3 * k)]);
    const slow = new svm.SVC({ C: 1e6, solver: "smo", threads: 1 });
    await slow.fitAsync(rows, rows.map((_, k) => k % 2), { onProgress: () => worker.terminate() }).catch(({ code }) => console.log(code));`);
  expect(stdout).toBe("WORKER_FAILED\n");
});

test("a fit that could never fit in memory is refused at once", () => {
  const { stdout } = runScript(`process.constrainedMemory = () => 2 ** 28;
    try { new svm.Pipeline([new svm.RandomFourierFeatures({ components: 10000 }), new svm.LinearSVC()]).fit(Array(4000).fill(X).flat(), Array(4000).fill(y).flat()); }
    catch (error) { console.log(error.code, error.message); }`);
  expect(stdout).toMatch(/^TOO_LARGE .* needs \d+ MB of memory/);
});
