// One user's stream of commands to the device, and the buffers that they work in. Commands are only recorded until an
// answer is needed, so that a whole round is one round trip. WebGPU reports errors late, so each wait collects them.

import type { SvmError } from "@svm/linalg";
import type { Connection } from "./connection.js";
import { deviceLost, outOfMemory, refused } from "./errors.js";

/** The flags of `GPUBufferUsage`, which is no global in Node. */
const [MAP_READ, COPY_SRC, COPY_DST, UNIFORM, STORAGE] = [1, 4, 8, 64, 128];
const STORAGE_USAGE = STORAGE | COPY_SRC | COPY_DST;
/** Each dispatch has a slot for its parameters, which WebGPU wants 256 bytes apart. */
const [SLOT_WORDS, SLOTS] = [64, 64];
/** The host waits after this many full submissions, which bounds the time that an abort leaves the device busy. */
const QUEUED_SUBMISSIONS = 4;

export interface Dispatch {
  readonly code: string;
  /** The 32-bit words of the shader's `Params`, which is binding 0. */
  readonly params: readonly number[];
  /** Bindings 1 and on. */
  readonly buffers: readonly GPUBuffer[];
  readonly workgroups: readonly [number, number?];
  /** In multiply-adds, where it is large. */
  readonly work?: number;
}

/** A float32 as a word of `params`. */
export function floatBits(value: number): number {
  return new Uint32Array(Float32Array.of(value).buffer)[0];
}

/** A copy or a clearing, or a run of dispatches, which share one pass. */
type Recorded = ((encoder: GPUCommandEncoder) => void) | ((pass: GPUComputePassEncoder) => void)[];

function encode(recorded: Recorded, encoder: GPUCommandEncoder): void {
  if (Array.isArray(recorded)) {
    const pass = encoder.beginComputePass();
    for (const step of recorded) step(pass);
    pass.end();
  } else recorded(encoder);
}

export class Commands {
  readonly connection: Connection;
  readonly #signal: AbortSignal | undefined;
  readonly #buffers = new Map<string, GPUBuffer>();
  readonly #params = new Uint32Array(SLOT_WORDS * SLOTS);
  #bound: { pipeline: GPUComputePipeline; buffers: readonly GPUBuffer[]; group: GPUBindGroup }[] = [];
  #recorded: Recorded[] = [];
  #errors: Promise<SvmError | undefined>[] = [];
  #slots = 0;
  /** Recorded and not yet submitted, and submitted since the last wait. */
  #work = { recorded: 0, queued: 0 };

  constructor(connection: Connection, signal: AbortSignal | undefined) {
    this.connection = connection;
    this.#signal = signal;
  }

  /** A buffer that the caller must free. */
  allocate(bytes: number, usage: number = STORAGE_USAGE): GPUBuffer {
    const size = 16 * Math.max(Math.ceil(bytes / 16), 1);
    return this.#watch("out-of-memory", () => this.connection.allocate(size, usage));
  }

  /** The buffer of this name. If it has to grow, its contents are lost. */
  buffer(name: string, bytes: number, usage?: number): GPUBuffer {
    const held = this.#buffers.get(name);
    if (held && held.size >= bytes) return held;
    if (held) {
      this.#submit();
      this.connection.free(held);
    }
    const buffer = this.allocate(bytes, usage);
    this.#buffers.set(name, buffer);
    return buffer;
  }

  /** Puts the values in the buffer of this name. */
  upload(name: string, values: Int32Array | Uint32Array | Float32Array): GPUBuffer {
    const buffer = this.buffer(name, values.byteLength);
    this.write(buffer, 0, values);
    return buffer;
  }

  write(buffer: GPUBuffer, offset: number, values: Int32Array | Uint32Array | Float32Array): void {
    // A write would overtake the commands that are only recorded.
    this.#submit();
    this.#watch("validation", ({ queue }) => queue.writeBuffer(buffer, offset, values as GPUAllowSharedBufferSource));
    this.connection.statistics.bytesWritten += values.byteLength;
  }

  clear(buffer: GPUBuffer, bytes: number): void {
    this.#recorded.push((encoder) => encoder.clearBuffer(buffer, 0, bytes));
  }

  dispatch({ code, params, buffers, workgroups, work = 0 }: Dispatch): void {
    if (this.#slots === SLOTS || this.#work.recorded + work > this.connection.limits.work) this.#submit();
    const slot = this.#slots++;
    this.#params.set(params, SLOT_WORDS * slot);
    this.#work.recorded += work;
    const pipeline = this.connection.pipeline(code);
    const step = (pass: GPUComputePassEncoder): void => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, this.#bindGroup(slot, pipeline, buffers));
      pass.dispatchWorkgroups(workgroups[0], workgroups[1] ?? 1);
    };
    const last = this.#recorded.at(-1);
    if (Array.isArray(last)) last.push(step);
    else this.#recorded.push([step]);
  }

  /** Call it between the dispatches of a long job. */
  async keepPace(): Promise<void> {
    if (this.#work.queued >= QUEUED_SUBMISSIONS * this.connection.limits.work) await this.finish();
  }

  async finish(): Promise<void> {
    this.#submit();
    await this.#wait(this.connection.device.queue.onSubmittedWorkDone());
  }

  /** Lends `use` the first bytes of each buffer, one part after another. */
  async read(parts: readonly (readonly [GPUBuffer, number])[], use: (bytes: ArrayBuffer) => void): Promise<void> {
    const total = parts.reduce((sum, [, bytes]) => sum + bytes, 0);
    const staging = this.buffer("staging", total, MAP_READ | COPY_DST);
    this.#recorded.push((encoder) => {
      let offset = 0;
      for (const [buffer, bytes] of parts) {
        encoder.copyBufferToBuffer(buffer, 0, staging, offset, bytes);
        offset += bytes;
      }
    });
    this.#submit();
    await this.#wait(this.#watch("validation", () => staging.mapAsync(MAP_READ, 0, total)));
    this.connection.statistics.bytesRead += total;
    try {
      use(staging.getMappedRange(0, total));
    } finally {
      staging.unmap();
    }
  }

  release(): void {
    for (const buffer of this.#buffers.values()) this.connection.free(buffer);
    this.#buffers.clear();
    this.#bound = [];
  }

  get #paramsBuffer(): GPUBuffer {
    return this.buffer("params", this.#params.byteLength, UNIFORM | COPY_DST);
  }

  /** Every round has the same dispatches, so a slot can mostly use its last bind group again. */
  #bindGroup(slot: number, pipeline: GPUComputePipeline, buffers: readonly GPUBuffer[]): GPUBindGroup {
    const last = this.#bound[slot];
    if (last?.pipeline === pipeline && last.buffers.every((buffer, k) => buffer === buffers[k])) return last.group;
    const params = { buffer: this.#paramsBuffer, offset: 4 * SLOT_WORDS * slot, size: 4 * SLOT_WORDS };
    const resources = [params, ...buffers.map((buffer) => ({ buffer }))];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const group = this.connection.device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
    this.#bound[slot] = { pipeline, buffers, group };
    return group;
  }

  #submit(): void {
    const recorded = this.#recorded.splice(0);
    if (recorded.length === 0) return;
    const params = this.#paramsBuffer;
    this.#watch("validation", (device) => {
      device.queue.writeBuffer(params, 0, this.#params, 0, SLOT_WORDS * this.#slots);
      const encoder = device.createCommandEncoder();
      for (const each of recorded) encode(each, encoder);
      device.queue.submit([encoder.finish()]);
    });
    this.#slots = 0;
    this.#work = { recorded: 0, queued: this.#work.queued + this.#work.recorded };
  }

  #watch<Result>(filter: GPUErrorFilter, act: (device: GPUDevice) => Result): Result {
    const { device } = this.connection;
    device.pushErrorScope(filter);
    try {
      return act(device);
    } finally {
      const errorOf = (error: GPUError | null): SvmError | undefined =>
        error ? (filter === "out-of-memory" ? outOfMemory() : refused(error.message)) : undefined;
      this.#errors.push(device.popErrorScope().then(errorOf, (error: Error) => deviceLost(error.message)));
    }
  }

  #wait(work: Promise<unknown>): Promise<void> {
    this.#work.queued = 0;
    const outcome = work.then(
      () => undefined,
      (error: Error) => deviceLost(error.message),
    );
    // The first error is the cause of the others.
    const checked = Promise.all([...this.#errors.splice(0), outcome]).then((errors) => {
      const first = errors.find((error) => error !== undefined);
      if (first) throw first;
    });
    return this.connection.wait(checked, this.#signal);
  }
}
