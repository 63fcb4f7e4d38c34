import { SvmError } from "@svm/core";
import { expect, test, vi } from "vitest";
import { onGpuIfQuicker } from "../src/your-data/worker/gpu.js";

const { openGpu } = vi.hoisted(() => ({ openGpu: vi.fn() }));
vi.mock("@svm/gpu", () => ({ openGpu }));

test.each([
  ["a quick GPU", { rows: 20_000 }, { fewestRows: 2000 }, true],
  ["a quick GPU and a search", { rows: 20_000, searches: true }, { fewestRows: 2000 }, true],
  ["small data", { rows: 19_999 }, { fewestRows: 2000 }, false],
  ["a GPU that is slow to answer", { rows: 20_000 }, { fewestRows: 400_000 }, false],
  ["that GPU and huge data", { rows: 500_000 }, { fewestRows: 400_000 }, true],
  ["that GPU and a search, whose fits are small", { rows: 500_000, searches: true }, { fewestRows: 400_000 }, false],
  ["no GPU", { rows: 20_000 }, undefined, false],
])("the choice of a GPU, with %s", async (_, job, found, isUsed) => {
  openGpu.mockImplementation(async () => (found ? { ...found, close() {} } : Promise.reject(new Error("none"))));
  expect(await onGpuIfQuicker(job, async (gpu) => gpu !== undefined)).toEqual([isUsed, []]);
});

test("a GPU that fails is closed, and the CPU takes over, but an error in the data is shown", async () => {
  const close = vi.fn();
  openGpu.mockResolvedValue({ close, fewestRows: 0 });
  const failWith = (code) => async (gpu) => (gpu ? Promise.reject(new SvmError(code, "It broke.")) : "model");
  expect(await onGpuIfQuicker({ rows: 1e5 }, failWith("GPU_FAILED"))).toEqual([
    "model",
    [{ code: "GPU_FAILED", message: "It broke. So the model was trained without the GPU." }],
  ]);
  await expect(onGpuIfQuicker({ rows: 1e5 }, failWith("INVALID_DATA"))).rejects.toThrow("It broke.");
  expect(close).toHaveBeenCalledTimes(2);
});
