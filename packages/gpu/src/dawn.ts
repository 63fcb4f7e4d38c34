// `#dawn` in Node, which has no WebGPU of its own.

import { remedy, SvmError } from "@svm/linalg";

export async function openDawn(): Promise<GPU> {
  try {
    return (await import("webgpu")).create([]);
  } catch (error) {
    const { code, message } = error as Error & { code?: string };
    if (code !== "ERR_MODULE_NOT_FOUND")
      throw new SvmError("NOT_AVAILABLE", `The package webgpu does not load on this machine: ${message}`);
    throw new SvmError("NOT_AVAILABLE", "In Node, a GPU needs the package webgpu, which is not installed.", [
      remedy("Run npm install webgpu, with -g if the svm command is installed globally"),
    ]);
  }
}
