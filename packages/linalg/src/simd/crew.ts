// Threads that share one loop. The caller posts a job, then everyone, the caller too, claims chunks of its rows from an
// atomic counter. The caller waits only for chunks that were claimed, so a worker that is busy or never starts costs nothing.

import { instantiate, RANGE_LOOPS, type RangeLoop, type WasmExports } from "./module.js";

/** What the numerical packages need from a thread pool. */
export interface ThreadPool {
  /** The threads to use, the caller's included. */
  readonly threads: number;
  crew(module: WebAssembly.Module, memory: WebAssembly.Memory): Crew;
}

export interface CrewInvitation {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly control: Int32Array;
}

export interface RangeJob {
  readonly loop: RangeLoop;
  /** The addresses of the job and of seat 0's scratch, and the distance to the next seat's. */
  readonly job: number;
  readonly scratch: number;
  readonly scratchStride: number;
  readonly rows: number;
  readonly chunk: number;
}

// The words of `control`. UNCLAIMED counts down, so whoever takes a chunk from it sees the job that it belongs to.
const [UNCLAIMED, UNFINISHED, FAILED, LOOP, JOB, SCRATCH, STRIDE, ROWS, CHUNK, WORDS] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
const DISMISSED = -1;

/** Jobs come in quick succession, and waking a sleeping thread takes longer than this many looks. */
const SPINS = 20_000;
/** A chunk takes milliseconds. After this long its worker is taken for dead. */
const PATIENCE_MS = 30_000;

function waitWhile(control: Int32Array, word: number, value: number, timeout: number): boolean {
  for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(control, word) !== value) return true;
  return Atomics.wait(control, word, value, timeout) !== "timed-out";
}

function workOff(control: Int32Array, wasm: WasmExports, seat: number): void {
  for (let left = Atomics.load(control, UNCLAIMED); left > 0; left = Atomics.load(control, UNCLAIMED)) {
    if (Atomics.compareExchange(control, UNCLAIMED, left, left - 1) !== left) continue;
    const start = (left - 1) * control[CHUNK];
    const end = Math.min(start + control[CHUNK], control[ROWS]);
    try {
      wasm[RANGE_LOOPS[control[LOOP]]](control[JOB], control[SCRATCH] + seat * control[STRIDE], start, end);
    } catch {
      Atomics.store(control, FAILED, 1);
    }
    if (Atomics.sub(control, UNFINISHED, 1) === 1) Atomics.notify(control, UNFINISHED);
  }
}

/** A worker's side: helps with each job until the crew is dismissed. */
export function serveCrew({ module, memory, control }: CrewInvitation, seat: number): void {
  const wasm = instantiate(module, memory);
  while (Atomics.load(control, UNCLAIMED) !== DISMISSED) {
    workOff(control, wasm, seat);
    waitWhile(control, UNCLAIMED, 0, Infinity);
  }
}

/** The caller's side. Workers are invited at the first job, so small work never starts one. */
export class Crew {
  readonly #invite: (invitation: CrewInvitation) => void;
  readonly #invitation: CrewInvitation;
  #invited = false;
  #broken = false;

  /** `invite` has each worker call `serveCrew(invitation, seat)`, with seats numbered from 1. */
  constructor(invite: (invitation: CrewInvitation) => void, module: WebAssembly.Module, memory: WebAssembly.Memory) {
    this.#invite = invite;
    this.#invitation = { module, memory, control: new Int32Array(new SharedArrayBuffer(4 * WORDS)) };
  }

  /** Whether a worker failed or went silent. It may yet write, so the memory must not be used for anything else. */
  get broken(): boolean {
    return this.#broken;
  }

  /** Returns false if the caller must do the whole job itself. */
  run(wasm: WasmExports, { loop, job, scratch, scratchStride, rows, chunk }: RangeJob): boolean {
    if (this.#broken) return false;
    if (!this.#invited) this.#invite(this.#invitation);
    this.#invited = true;
    const { control } = this.#invitation;
    control.set([RANGE_LOOPS.indexOf(loop), job, scratch, scratchStride, rows, chunk], LOOP);
    const chunks = Math.ceil(rows / chunk);
    Atomics.store(control, UNFINISHED, chunks);
    Atomics.store(control, UNCLAIMED, chunks);
    Atomics.notify(control, UNCLAIMED);
    workOff(control, wasm, 0);
    for (let left = Atomics.load(control, UNFINISHED); left > 0; left = Atomics.load(control, UNFINISHED)) {
      if (!waitWhile(control, UNFINISHED, left, PATIENCE_MS) && Atomics.load(control, UNFINISHED) === left) break;
    }
    this.#broken = Atomics.load(control, UNFINISHED) > 0 || Atomics.load(control, FAILED) === 1;
    return !this.#broken;
  }

  dismiss(): void {
    Atomics.store(this.#invitation.control, UNCLAIMED, DISMISSED);
    Atomics.notify(this.#invitation.control, UNCLAIMED);
  }
}
