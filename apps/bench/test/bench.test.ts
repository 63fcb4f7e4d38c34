import { spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { lacksGpu, useSoftwareGpu } from "../../../test-support/gpu.js";

const BENCH = fileURLToPath(new URL("../dist/bench.js", import.meta.url));
const bench = (...args) => spawnSync(process.execPath, [BENCH, "--runs", "1", ...args], { encoding: "utf8" });

test("on generated data, a peer's answers agree with ours and get a ratio", () => {
  const { status, stdout, stderr } = bench(
    "--scale",
    "0.05",
    "--only",
    "classes,regression",
    "--peers",
    "libsvm-js",
    "--suites",
    "fit,small,classes,search",
  );
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/geometric mean .*\d×.*Peak MB.*Predict one row of classes .*\d×.*50 classes.*grid search/s);
});

test("the linalg suite's answers agree with ml-matrix's", () => {
  const { status, stdout, stderr } = bench("--scale", "0.05", "--peers", "none", "--suites", "linalg");
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/multiply, 25 × 25 .*\d×.*symmetricEigen/s);
});

test("the linear, products and start suites need no data", () => {
  const { status, stdout, stderr } = bench("--scale", "0.02", "--peers", "none", "--suites", "linear,products,start");
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/\| tall .*\| wide .*768 columns.*\| gen200 .*svm --version .*\d×/s);
});

test("a wrong objective or accuracy fails the run", () => {
  const folder = mkdtempSync(join(tmpdir(), "svm-bench-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "a9a.train.gz"), gzipSync("1 1:1\n-1 2:1\n"));
  copyFileSync(join(folder, "a9a.train.gz"), join(folder, "a9a.test.gz"));
  const { status, stderr } = bench(folder, "--only", "a9a", "--peers", "none");
  expect(status).toBe(1);
  expect(stderr).toMatch(/the objective is .* not 10725.851.*the test score is 1, not 0.85087/s);
});

test("the tables suite tunes each listed table, and scores it on its test file", () => {
  const folder = mkdtempSync(join(tmpdir(), "svm-bench-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const lines = (shift) => Array.from({ length: 80 }, (_, k) => `${Math.sin(k)},${Math.abs(Math.sin(k)) + shift}\n`);
  writeFileSync(join(folder, "vee.train.csv.gz"), gzipSync(`x,height\n${lines(0).join("")}`));
  writeFileSync(join(folder, "vee.test.csv.gz"), gzipSync(`x,height\n${lines(100).join("")}`));
  writeFileSync(join(folder, "tables.json"), JSON.stringify([{ name: "vee", target: "height", task: "regression" }]));
  const { status, stdout, stderr } = bench(folder, "--suites", "tables", "--peers", "none");
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/\| vee +\| +\w+ \| +100 \|/);
});

test.skipIf(lacksGpu)("the GPU suite splits its time between the device and the host", () => {
  useSoftwareGpu();
  const { status, stdout, stderr } = bench(
    "--suites",
    "gpu",
    "--only",
    "gen200",
    "--scale",
    "0.002",
    "--peers",
    "none",
  );
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/Device, s \| Host, s.*gen200 +(\| +[\d.]+ ){9}/s);
});
