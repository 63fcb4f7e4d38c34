import { spawnSync } from "node:child_process";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { lacksGpu, useSoftwareGpu } from "../../../test-support/gpu.js";
import { ROOT } from "../../../test-support/workspace.js";
import { CLI, scratchFolder } from "./run.js";

const { cwd, write } = scratchFolder();
// A process for each command, since it loads a driver, and must end by itself.
const svm = (args) => spawnSync(process.execPath, [CLI, ...args], { cwd, encoding: "utf8" });
function json(...args) {
  const { status, stdout, stderr } = svm([...args, "--json"]);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}
const [TRAIN, TEST] = ["train", "test"].map((part) => `${ROOT}examples/spirals.${part}.svm`);

describe.skipIf(lacksGpu)("--gpu", () => {
  beforeAll(() => useSoftwareGpu());

  test("trains and predicts as the CPU does", () => {
    const train = ["train", TRAIN, "-C", "10", "--gamma", "8", "--test", TEST];
    const { report, test: scores } = json(...train, "--gpu", "-o", "model.json");
    expect([report.backend, scores.accuracy]).toEqual(["gpu", json(...train).test.accuracy]);
    const { stdout, stderr } = svm(["predict", "model.json", TEST, "--gpu"]);
    expect(stdout).toBe(svm(["predict", "model.json", TEST]).stdout);
    expect(stderr).toMatch(/simulated on the CPU/);
  });

  test("tunes", () => {
    const { best, report } = json("tune", TRAIN, "-C", "10", "--gamma", "0.01,8", "--folds", "2", "--gpu");
    expect([best.options.gamma, report.backend]).toEqual([8, "gpu"]);
  });

  test("learns a table's weights", () => {
    const lines = Array.from({ length: 90 }, (_, k) => `${Math.sin(k)},${Math.cos(k * k)},${Math.sin(k) ** 2}\n`);
    write("rows.csv", `signal,noise,y\n${lines.join("")}`);
    const { encoding, test: scores } = json("tune", "rows.csv", "-C", "2", "--epsilon", "0.1", "--folds", "2", "--gpu");
    expect(encoding.weights.signal).toBeGreaterThan(2 * encoding.weights.noise);
    expect(scores.r2).toBeGreaterThan(0.9);
  });

  test("says when there is no GPU, or too little of its memory", () => {
    const small = svm(["train", TRAIN, "--gpu", "--gpu-memory-mb", "0.001"]);
    expect(small).toMatchObject({ status: 1, stderr: expect.stringMatching(/GPU memory.*--gpu-memory-mb/s) });
    vi.stubEnv("VK_DRIVER_FILES", "absent.json");
    onTestFinished(vi.unstubAllEnvs);
    expect(svm(["train", TRAIN, "--gpu"])).toMatchObject({ status: 1, stderr: expect.stringMatching(/found no GPU/) });
  });
});
