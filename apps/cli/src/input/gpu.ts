import { type AnyModel, SvmError, withDecisions } from "@svm/core";
import type { Gpu } from "@svm/gpu";
import type { Command } from "commander";
import { printWarnings } from "../terminal/print.js";
import { type Dataset, withLineNumbers } from "./dataset.js";
import { toNumber } from "./flags.js";

export interface GpuFlags {
  readonly gpu?: boolean;
  readonly gpuMemoryMb?: number;
}

export function addGpuFlags(command: Command): Command {
  return command
    .option("--gpu", "compute kernel values on the GPU; it needs the package webgpu")
    .option("--gpu-memory-mb <n>", "with --gpu: the most of its memory to take (default: 4096)", toNumber);
}

/** The GPU is opened before any file is read, so that its absence is known at once. */
export async function withGpu(flags: GpuFlags, work: (gpu: Gpu | undefined) => Promise<void>): Promise<void> {
  const { gpuMemoryMb: memoryMb } = flags;
  if (memoryMb !== undefined && !(flags.gpu && memoryMb > 0))
    throw new SvmError("INVALID_OPTION", "--gpu-memory-mb needs --gpu, and a number above 0.");
  const gpu = flags.gpu ? await (await import("@svm/gpu")).openGpu({ memoryMb }) : undefined;
  if (gpu?.isSoftware) {
    const message = `The only GPU found is ${gpu.name}, which is simulated on the CPU. It is far quicker without --gpu.`;
    printWarnings([{ code: "SOFTWARE_GPU", message }]);
  }
  try {
    await work(gpu);
  } finally {
    gpu?.close();
  }
}

/** Lends `use` the model, with the GPU's decisions for this data if there is a GPU. */
export function decideOn<Result>(
  gpu: Gpu | undefined,
  model: AnyModel,
  data: Dataset,
  use: (model: AnyModel) => Result,
): Promise<Result> {
  return withDecisions(model, data.X, { gpu }, use).catch((error) =>
    withLineNumbers(data, () => {
      throw error;
    }),
  );
}
