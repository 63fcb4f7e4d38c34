import { SvmError } from "@svm/core";
import { expect, test, vi } from "vitest";
import { onGpuIfLarge } from "../src/your-data/worker/gpu.js";

const { openGpu } = vi.hoisted(() => ({ openGpu: vi.fn() }));
vi.mock("@svm/gpu", () => ({ openGpu }));

test.each([
  ["a real GPU", 20_000, { isSoftware: false }, true],
  ["small data", 19_999, { isSoftware: false }, false],
  ["a simulated GPU", 20_000, { isSoftware: true }, false],
  ["no GPU", 20_000, undefined, false],
])("the choice of a GPU, with %s", async (_, rows, found, isUsed) => {
  openGpu.mockImplementation(async () => (found ? { ...found, close() {} } : Promise.reject(new Error("none"))));
  expect(await onGpuIfLarge(rows, async (gpu) => gpu !== undefined)).toEqual([isUsed, []]);
});

test("a GPU that fails is closed, and the CPU takes over, but an error in the data is shown", async () => {
  const close = vi.fn();
  openGpu.mockResolvedValue({ close });
  const failWith = (code) => async (gpu) => (gpu ? Promise.reject(new SvmError(code, "It broke.")) : "model");
  expect(await onGpuIfLarge(1e5, failWith("GPU_FAILED"))).toEqual([
    "model",
    [{ code: "GPU_FAILED", message: "It broke. So the model was trained without the GPU." }],
  ]);
  await expect(onGpuIfLarge(1e5, failWith("INVALID_DATA"))).rejects.toThrow("It broke.");
  expect(close).toHaveBeenCalledTimes(2);
});
