import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { SVC } from "@svm/core";
import { expect, test } from "vitest";
import { fixturePath } from "../../../test-support/data.js";
import { scratchFolder } from "./run.js";

const fromHere = (path) => fileURLToPath(new URL(path, import.meta.url));
const [TRAIN, TEST] = ["train", "test"].map((part) => fromHere(`../../../examples/spirals.${part}.svm`));
const file = (name) => fixturePath(`files/${name}`);
const { cwd, svm } = scratchFolder();
const other = scratchFolder();

test("train, evaluate and predict agree", async () => {
  const trained = await svm([
    "train",
    TRAIN,
    "-C",
    "10",
    "--gamma",
    "8",
    "--scale",
    "minmax",
    "--test",
    TEST,
    "-o",
    "m.json.gz",
    "--json",
  ]);
  expect(trained).toMatchObject({ status: 0, stderr: "" });
  const { report, test: held } = JSON.parse(trained.stdout);
  expect(report.converged).toBe(true);
  expect(held.accuracy).toBeGreaterThan(0.93);
  expect(JSON.parse((await svm(["evaluate", "m.json.gz", TEST, "--json"])).stdout)).toEqual(held);
  const [header, ...predictions] = (await svm(["predict", "m.json.gz", "-"], readFileSync(TEST))).stdout
    .trimEnd()
    .split("\n");
  const labels = readFileSync(TEST, "utf8").match(/^-?1/gm);
  expect([header, predictions.length]).toEqual(["prediction", 200]);
  expect(predictions.filter((label, row) => label === labels[row]).length).toBe(held.correct);
});

test.each(["plain.svm.gz", "utf16.svm", "huge-index.svm"])("it trains on %s", async (name) => {
  expect(
    (await svm(["train", file(name), "--gamma", "1", "--scale", "standard", "--test", file(name)])).stdout,
  ).toMatch(/Test accuracy +100.00% \(4\/4\)/);
});

test("the index base carries over from training", async () => {
  const [train, held] = [file("zero-based.svm"), file("zero-based-test-no-0.svm")];
  expect(JSON.parse((await svm(["train", train, "--test", held, "-o", "z.json", "--json"])).stdout).test.accuracy).toBe(
    1,
  );
  await svm(["train", "-", "--kernel", "linear", "-o", "z.json"], "1 0:0 1:1\n-1 2:1\n1 1:2\n-1 0:-9\n");
  expect((await svm(["predict", "z.json", "-"], "0 2:5\n")).stdout).toBe("prediction\n-1\n");
  expect((await svm(["predict", "z.json", "-", "--one-based"], "0 2:5\n")).stdout).toBe("prediction\n1\n");
});

test.each([
  [["--type", "nu-svc", "--nu", "0.2", "--class-weight", "+1=2,-1=1"], "accuracy", 0.9],
  [["-C", "inf", "--solver", "active-set"], "accuracy", 0.9],
  [["--kernel", '{"type":"sum","kernels":["rbf","linear"]}', "--class-weight", "balanced"], "accuracy", 0.9],
  [["--type", "svr", "--epsilon", "0.2"], "r2", 0.8],
  [["--type", "nu-svr", "--scale", "minmax"], "r2", 0.8],
  [["--type", "one-class", "--nu", "0.1"], "accuracy", 0.4],
])("%j trains, saves and evaluates", async (flags, score, least) => {
  expect(await svm(["train", TRAIN, "--gamma", "10", "-o", "f.json", ...flags])).toMatchObject({
    status: 0,
    stderr: "",
  });
  expect(JSON.parse((await svm(["evaluate", "f.json", TEST, "--json"])).stdout)[score]).toBeGreaterThan(least);
});

test.each([
  [["--type", "linear-svc", "--loss", "squaredHinge", "--no-fit-intercept"], "accuracy"],
  [["--type", "linear-svr", "-C", "100", "--epsilon", "0"], "r2"],
  [["--type", "sgd", "--batch-size", "inf", "--lambda", "0.01"], "accuracy"],
  [["--type", "sgd", "--stream", "--epochs", "20"], "accuracy"],
  [["--type", "perceptron"], "accuracy"],
])("%j trains a linear model", async (flags, score) => {
  const { status, stdout, stderr } = await svm([
    "train",
    file("plain.svm.gz"),
    "--test",
    file("plain.svm"),
    "--json",
    ...flags,
  ]);
  expect([status, stderr]).toEqual([0, ""]);
  expect(JSON.parse(stdout).test[score]).toBeGreaterThan(0.9);
});

test("--stream finds a file's index base, and asks for what a pipe cannot tell", async () => {
  const stream = ["--type", "sgd", "--stream"];
  await svm(["train", file("zero-based.svm"), ...stream, "-o", "s.json"]);
  expect(JSON.parse(readFileSync(join(cwd, "s.json"), "utf8")).zeroBased).toBe(true);
  const text = "1 1:1\n-1 1:-1\n".repeat(20);
  expect(await svm(["train", "-", ...stream], text)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--classes/),
  });
  expect((await svm(["train", "-", ...stream, "--classes", "1,-1", "--rows", "40"], text)).stdout).toMatch(
    /learnt from 40 rows/,
  );
  expect(await svm(["train", file("nan-value.svm"), ...stream])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/nan-value.svm: line 3/),
  });
  expect(await svm(["train", "missing.svm", ...stream])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/cannot read missing.svm/),
  });
});

test("--proba adds a column for each class", async () => {
  await svm(["train", TRAIN, "--gamma", "10", "--probability", "-o", "p.json"]);
  const [header, first] = (await svm(["predict", "p.json", TEST, "--proba"])).stdout.split("\n");
  const [prediction, negative, positive] = first.split(",").map(Number);
  expect([header, prediction, negative > 0.8]).toEqual(["prediction,p(-1),p(1)", -1, true]);
  expect(negative + positive).toBeCloseTo(1, 12);
});

test("labels stay text in CSV", async () => {
  writeFileSync(join(cwd, "s.json"), JSON.stringify(new SVC().fit([[1], [2]], ['a,"b"', "=1+1"])));
  expect((await svm(["predict", "s.json", "-"], "0 1:1\n0 1:2")).stdout).toBe('prediction\n"a,""b"""\n\'=1+1\n');
});

test("a warning goes to standard error, and leaves the JSON whole", async () => {
  const { status, stdout, stderr } = await svm(["train", TRAIN, "--max-iterations", "3", "--json"]);
  expect([status, JSON.parse(stdout).report.converged]).toEqual([0, false]);
  expect(stderr).toMatch(/^warning: .*iteration limit/);
});

test.each([
  [[file("nan-value.svm")], 1, /nan-value.svm: line 3/],
  [[TRAIN, "--test", file("duplicate-index.svm")], 1, /duplicate-index.svm: line 1/],
  [[file("plain.svm"), "--test", file("zero-based.svm")], 1, /--zero-based/],
  [["missing.svm"], 1, /cannot read missing.svm: no such file/],
  [["-"], 1, /only one class, 1.*TOO_FEW_CLASSES/],
  [["kept.json"], 1, /also an input/],
  [[TRAIN, "-o", "nowhere/m.json"], 1, /cannot write nowhere/],
  [[TRAIN, "-C", "-1"], 2, /C must be/],
  [[TRAIN, "-C", "ten"], 2, /must be a number/],
  [[TRAIN, "--gama", "1"], 2, /--gamma/],
  [[TRAIN, "--kernel", "gauss"], 2, /"rbf"/],
  [[TRAIN, "--nu", "0.5"], 2, /SVC has no option "nu"/],
  [[TRAIN, "-C", "inf", "--kernel", "linear"], 1, /not separable.*NOT_SEPARABLE/],
  [[], 2, /missing required argument/],
])("a refusal has no stack trace and leaves the output alone: %#", async (args, code, pattern) => {
  writeFileSync(join(cwd, "kept.json"), "before");
  const files = readdirSync(cwd);
  const { status, stdout, stderr } = await svm(["train", "-o", "kept.json", ...args], "1 1:1\n1 1:2\n");
  expect([status, stdout]).toEqual([code, ""]);
  expect(stderr).toMatch(pattern);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect([readFileSync(join(cwd, "kept.json"), "utf8"), readdirSync(cwd)]).toEqual(["before", files]);
});

test("a cut-off model or archive is refused", async () => {
  expect(await svm(["predict", "-", TEST], '{"format":"svm-model","vers')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/cut off/),
  });
  const cut = readFileSync(file("plain.svm.gz")).subarray(0, 30);
  expect(await svm(["train", "-"], cut)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/cannot decompress/),
  });
});

test("runs that overlap keep their own folder, input and output", async () => {
  const [here, there] = await Promise.all([
    svm(["train", "-", "-o", "here.json"], "1 1:1\n2 1:2\n"),
    other.svm(["libsvm", "train", "-", "there.model"], "1 1:1\n2 1:2\n3 1:3\n"),
  ]);
  expect([here.stdout, there.stdout]).toEqual([
    expect.stringMatching(/^Data +2 rows/),
    expect.stringMatching(/^optimization.*\nTotal nSV = 3\n$/),
  ]);
  expect(readdirSync(other.cwd)).toEqual(["there.model"]);
});
