import type { Device } from "@svm/kernels/internal";
import { checkOptions, POSITIVE_OR_INFINITE, remedy, SvmError } from "@svm/linalg";
import type { HoldsGradient } from "@svm/qp/internal";
import { openDawn } from "#dawn";
import { Connection, type Limits } from "./connection.js";
import { DO_WITHOUT } from "./errors.js";
import { compileFor, GpuKernel } from "./kernel.js";
import { measureRoundTrip, rowsWorthWaiting } from "./round-trip.js";
import { uploadRows } from "./rows.js";
import type { Statistics } from "./statistics.js";

/** For `openGpu`. */
export interface GpuOptions {
  /** The most device memory to take, since WebGPU does not say how much there is. 4,096 unless given. */
  readonly memoryMb?: number;
}

/** An open GPU, to pass as `gpu` to the functions of `@svm/core`. Several calls may share it at one time. */
export interface Gpu {
  /** As the driver gives it. */
  readonly name: string;
  /** Whether it is only simulated on the CPU, which is far slower than using no GPU. */
  readonly isSoftware: boolean;
  /** How long the device takes to answer, measured as it was opened. Each round of a fit waits that long. */
  readonly roundTripMs: number;
  /** By that measure, a fit on fewer rows than this is better left to the CPU. It is infinite for a simulated GPU. */
  readonly fewestRows: number;
  /** Frees the device and its memory. Calls that are under way reject. */
  close(): void;
  /** For `@svm/core` and the benchmark. It is no promise. */
  readonly internal: Device<HoldsGradient> & { readonly statistics: Readonly<Statistics> };
}

/** WebGPU's default limit on a storage buffer. No higher one is asked for, so every device runs the same code. */
const BUFFER_BYTES = 2 ** 27;
/** Multiply-adds in one submission. A slow integrated GPU takes under a second, and a watchdog allows about two. */
const [HARDWARE_WORK, SOFTWARE_WORK] = [2 ** 35, 2 ** 30];

/** Opens the machine's fastest GPU: through `navigator.gpu`, or in Node through the package `webgpu`. */
export async function openGpu(options: GpuOptions = {}): Promise<Gpu> {
  const { memoryMb = 4096 } = checkOptions("openGpu", options, { memoryMb: POSITIVE_OR_INFINITE });
  return openWithin(globalThis.navigator?.gpu ?? (await openDawn()), { memoryBytes: memoryMb * 2 ** 20 });
}

export async function openWithin(api: GPU, limits: Partial<Limits> & Pick<Limits, "memoryBytes">): Promise<Gpu> {
  const adapter = await api.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter)
    throw new SvmError("NOT_AVAILABLE", "WebGPU found no GPU that it can use.", [
      remedy("Install the GPU's driver, and on Linux the Vulkan loader"),
      DO_WITHOUT,
    ]);
  const device = await adapter.requestDevice().catch((error: Error) => {
    throw new SvmError("GPU_FAILED", `The GPU could not be opened: ${error.message}`);
  });
  const { description, vendor, architecture, isFallbackAdapter: isSoftware = false } = adapter.info;
  const work = isSoftware ? SOFTWARE_WORK : HARDWARE_WORK;
  const connection = new Connection(api, device, {
    bufferBytes: BUFFER_BYTES,
    work,
    hasWorkgroupMemory: !isSoftware,
    ...limits,
  });
  // The default kernel's shaders show at once whether the driver works.
  const roundTripMs = await compileFor(connection, { measure: "squaredDistance", curve: "exp" }, undefined)
    .then(() => measureRoundTrip(connection))
    .catch((error) => {
      connection.close();
      throw error;
    });
  return {
    name: description || `${vendor} ${architecture}`.trim() || "GPU",
    isSoftware,
    roundTripMs,
    fewestRows: isSoftware ? Infinity : rowsWorthWaiting(roundTripMs),
    close: () => connection.close(),
    internal: {
      statistics: connection.statistics,
      async upload(reader, signal) {
        const rows = await uploadRows(connection, reader, signal);
        return { ...rows, openKernel: (pairFunction, until) => GpuKernel.open(connection, rows, pairFunction, until) };
      },
    },
  };
}
