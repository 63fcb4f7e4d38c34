import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { lacksGpu, useSoftwareGpu } from "../../../test-support/gpu.js";
import { ROOT } from "../../../test-support/workspace.js";
import { scratchFolder } from "./run.js";

const { svm, json } = scratchFolder();
const [TRAIN, TEST] = ["train", "test"].map((part) => `${ROOT}examples/spirals.${part}.svm`);

// Each command must also end by itself.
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

  test("says when there is no GPU, or too little of its memory", () => {
    const small = svm(["train", TRAIN, "--gpu", "--gpu-memory-mb", "0.001"]);
    expect(small).toMatchObject({ status: 1, stderr: expect.stringMatching(/GPU memory.*--gpu-memory-mb/s) });
    vi.stubEnv("VK_DRIVER_FILES", "absent.json");
    onTestFinished(vi.unstubAllEnvs);
    expect(svm(["train", TRAIN, "--gpu"])).toMatchObject({ status: 1, stderr: expect.stringMatching(/found no GPU/) });
  });
});
