// A loop that threads share. The caller posts a job, then every thread, the caller too, claims chunks of its range from an
// atomic counter. The caller waits only for chunks that were claimed, so a worker that is busy or never starts costs nothing.

import { instantiate } from "./module.js";

/** What the numerical packages need from a pool of workers. */
export interface ThreadPool {
  /** The threads to use, the caller's included. */
  readonly threads: number;
  /** Opens a `ParallelLoop` on its workers. Machine code has threads of its own, and needs none. */
  openLoop?(request: Omit<LoopRequest, "control">, loops: readonly RangeLoop[]): ParallelLoop;
}

export interface LoopRequest {
  readonly modules: readonly WebAssembly.Module[];
  readonly memory: WebAssembly.Memory;
  readonly control: Int32Array;
}

/** A WebAssembly function that does the items from `start` up to `end`. Doing an item twice must be harmless. */
export type RangeLoop = (job: number, scratch: number, start: number, end: number) => void;

export interface RangeJob {
  /** The addresses of the job and of thread 0's scratch memory, and the distance to the next thread's. */
  readonly job: number;
  readonly scratch: number;
  readonly scratchStride: number;
  readonly count: number;
  readonly chunk: number;
}

// The words of `control`. UNCLAIMED counts down, so whoever takes a chunk from it sees the job that it belongs to.
const [UNCLAIMED, UNFINISHED, FAILED, LOOP, JOB, SCRATCH, STRIDE, COUNT, CHUNK, WORDS] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
const CLOSED = -1;

/** Jobs come in quick succession, and waking a sleeping thread takes longer than this many reads. */
const SPINS = 100_000;
/** A chunk takes milliseconds. After this long its worker is taken for dead. */
const TIMEOUT_MS = 30_000;

function waitWhile(control: Int32Array, word: number, value: number, timeout: number): boolean {
  for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(control, word) !== value) return true;
  return Atomics.wait(control, word, value, timeout) !== "timed-out";
}

function runChunks(control: Int32Array, loops: readonly RangeLoop[], threadIndex: number): void {
  for (let left = Atomics.load(control, UNCLAIMED); left > 0; left = Atomics.load(control, UNCLAIMED)) {
    if (Atomics.compareExchange(control, UNCLAIMED, left, left - 1) !== left) continue;
    const start = (left - 1) * control[CHUNK];
    const end = Math.min(start + control[CHUNK], control[COUNT]);
    try {
      loops[control[LOOP]](control[JOB], control[SCRATCH] + threadIndex * control[STRIDE], start, end);
    } catch {
      Atomics.store(control, FAILED, 1);
    }
    if (Atomics.sub(control, UNFINISHED, 1) === 1) Atomics.notify(control, UNFINISHED);
  }
}

/** A worker's side: helps with each job until the caller closes the loop. */
export function serveLoops({ modules, memory, control }: LoopRequest, threadIndex: number): void {
  if (Atomics.load(control, UNCLAIMED) === CLOSED) return;
  const loops = modules.flatMap((module) => Object.values(instantiate(module, memory)));
  while (Atomics.load(control, UNCLAIMED) !== CLOSED) {
    runChunks(control, loops, threadIndex);
    waitWhile(control, UNCLAIMED, 0, Infinity);
  }
}

/** The caller's side. */
export class ParallelLoop {
  /** Workers serve one memory at a time. */
  static #current: ParallelLoop | undefined;
  readonly #control = new Int32Array(new SharedArrayBuffer(4 * WORDS));
  readonly #loops: readonly RangeLoop[];
  readonly #timeout: number;

  /**
   * `broadcast` has each worker call `serveLoops(request, threadIndex)`, where the caller's index is 0. `loops` are the
   * caller's own exports of `modules`, in order.
   */
  constructor(
    broadcast: (request: LoopRequest) => void,
    request: Omit<LoopRequest, "control">,
    loops: readonly RangeLoop[],
    timeout: number = TIMEOUT_MS,
  ) {
    ParallelLoop.#current?.close();
    ParallelLoop.#current = this;
    this.#loops = loops;
    this.#timeout = timeout;
    broadcast({ ...request, control: this.#control });
  }

  canRun(loop: RangeLoop): boolean {
    return ParallelLoop.#current === this && this.#loops.includes(loop);
  }

  /** Returns false if a worker failed or went silent. The caller must then do the whole job itself. */
  run(loop: RangeLoop, { job, scratch, scratchStride, count, chunk }: RangeJob): boolean {
    const control = this.#control;
    control.set([this.#loops.indexOf(loop), job, scratch, scratchStride, count, chunk], LOOP);
    const chunks = Math.ceil(count / chunk);
    Atomics.store(control, UNFINISHED, chunks);
    Atomics.store(control, UNCLAIMED, chunks);
    Atomics.notify(control, UNCLAIMED);
    runChunks(control, this.#loops, 0);
    for (let left = Atomics.load(control, UNFINISHED); left > 0; left = Atomics.load(control, UNFINISHED)) {
      if (!waitWhile(control, UNFINISHED, left, this.#timeout) && Atomics.load(control, UNFINISHED) === left) break;
    }
    return Atomics.load(control, UNFINISHED) === 0 && Atomics.load(control, FAILED) === 0;
  }

  close(): void {
    if (ParallelLoop.#current === this) ParallelLoop.#current = undefined;
    Atomics.store(this.#control, UNCLAIMED, CLOSED);
    Atomics.notify(this.#control, UNCLAIMED);
  }
}
