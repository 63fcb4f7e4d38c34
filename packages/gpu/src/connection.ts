// What all the users of one device share: its memory, its compiled shaders, and the news of its loss.

import { remedy, SvmError } from "@svm/linalg";
import { DO_WITHOUT, deviceLost, refused } from "./errors.js";
import { emptyStatistics, type Statistics } from "./statistics.js";

export interface Limits {
  readonly memoryBytes: number;
  readonly bufferBytes: number;
  /** Multiply-adds in one submission. */
  readonly work: number;
  /** Whether workgroup memory is quicker than a buffer, as it is on every real GPU. */
  readonly hasWorkgroupMemory: boolean;
}

export class Connection {
  readonly limits: Limits;
  readonly statistics: Statistics = emptyStatistics();
  /** Dawn's devices work only while their API object is reachable, and that can keep a process alive. */
  #open: { readonly api: GPU; readonly device: GPUDevice } | SvmError;
  readonly #pipelines = new Map<string, GPUComputePipeline>();
  readonly #buffers = new Set<GPUBuffer>();
  readonly #waiting = new Set<(error: unknown) => void>();

  constructor(api: GPU, device: GPUDevice, limits: Limits) {
    this.limits = limits;
    this.#open = { api, device };
    void device.lost.then(({ message }) => this.#end(deviceLost(message)));
  }

  /** Throws once the device is lost or closed. */
  get device(): GPUDevice {
    if (this.#open instanceof SvmError) throw this.#open;
    return this.#open.device;
  }

  close(): void {
    this.#end(new SvmError("GPU_FAILED", "The GPU has been closed.", [remedy("Open it again", "openGpu")]));
  }

  /** A shader is compiled once, off the calling thread. */
  async compile(codes: readonly string[], signal: AbortSignal | undefined): Promise<void> {
    const { device } = this;
    const compile = async (code: string): Promise<void> => {
      const compute = { module: device.createShaderModule({ code }) };
      const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute }).catch((error: Error) => {
        throw refused(error.message);
      });
      this.#pipelines.set(code, pipeline);
    };
    const missing = codes.filter((code) => !this.#pipelines.has(code));
    if (missing.length > 0) await this.wait(Promise.all(missing.map(compile)), signal);
  }

  /** Of a shader that has been compiled. */
  pipeline(code: string): GPUComputePipeline {
    return this.#pipelines.get(code) as GPUComputePipeline;
  }

  /** `what` starts the sentence of the refusal. */
  checkRoom(bytes: number, what: string): void {
    const left = this.limits.memoryBytes - this.statistics.bytesHeld;
    if (bytes <= left) return;
    const [needed, free] = [Math.ceil(bytes / 2 ** 20), Math.floor(left / 2 ** 20)];
    throw new SvmError("TOO_LARGE", `${what} ${needed} MB of GPU memory, and ${free} MB of the limit are left.`, [
      remedy("If the GPU has more, raise the limit", "openGpu({ memoryMb })"),
      DO_WITHOUT,
    ]);
  }

  allocate(size: number, usage: number): GPUBuffer {
    this.checkRoom(size, "The next step needs another");
    const buffer = this.device.createBuffer({ size, usage });
    this.#buffers.add(buffer);
    this.statistics.bytesHeld += size;
    return buffer;
  }

  free(buffer: GPUBuffer): void {
    if (!this.#buffers.delete(buffer)) return;
    this.statistics.bytesHeld -= buffer.size;
    buffer.destroy();
  }

  /** Waits for the device, but not past its loss or the signal. */
  async wait(work: Promise<unknown>, signal: AbortSignal | undefined): Promise<void> {
    const started = performance.now();
    let fail = (_: unknown): void => {};
    const abort = (): void => fail(signal?.reason);
    try {
      await new Promise((resolve, reject) => {
        fail = reject;
        work.then(resolve, reject);
        signal?.throwIfAborted();
        signal?.addEventListener("abort", abort);
        this.#waiting.add(fail);
      });
    } finally {
      signal?.removeEventListener("abort", abort);
      this.#waiting.delete(fail);
      this.statistics.roundTrips++;
      this.statistics.waitSeconds += (performance.now() - started) / 1000;
    }
    if (this.#open instanceof SvmError) throw this.#open;
  }

  #end(cause: SvmError): void {
    if (this.#open instanceof SvmError) return;
    const { device } = this.#open;
    this.#open = cause;
    for (const fail of this.#waiting) fail(cause);
    for (const buffer of this.#buffers) this.free(buffer);
    this.#pipelines.clear();
    device.destroy();
  }
}
