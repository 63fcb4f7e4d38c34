// WebAssembly memory for workspaces. Its size is fixed when it opens, since growing would detach the arrays in it.

import { ALIGNMENT, arraysIn, bytesOf, type Layout, MAX_BYTES, type Workspace } from "../workspace.js";
import { hasSimd, instantiate, type LoopFunctions, moduleOf, type Program } from "./module.js";
import type { ParallelLoop, RangeJob, RangeLoop, ThreadPool } from "./parallel-loop.js";

interface Memory {
  readonly memory: WebAssembly.Memory;
  readonly instances: Map<Program, LoopFunctions>;
  readonly isShared: boolean;
  /** The pages that it can grow to. */
  readonly maximum: number;
}

const PAGE = 2 ** 16;
/** The least room to grow, in pages. iOS reserves a shared memory's whole maximum, and refuses a large one. */
const SPARE_PAGES = 1024;

/** WebAssembly memory cannot shrink. Held weakly, it serves the next fit, and is collected when none comes. */
const idle = new Set<WeakRef<Memory>>();

/** The smallest idle memory that fits, else the largest that can grow to fit, else a new one. */
function takeMemory(isShared: boolean, pages: number, mostPages: number): Memory {
  const pagesOf = ({ memory }: Memory): number => memory.buffer.byteLength / PAGE;
  const candidates: [WeakRef<Memory>, Memory][] = [];
  for (const reference of idle) {
    const found = reference.deref();
    if (!found) idle.delete(reference);
    else if (found.isShared === isShared && pagesOf(found) <= mostPages && found.maximum >= pages)
      candidates.push([reference, found]);
  }
  candidates.sort(([, a], [, b]) => pagesOf(a) - pagesOf(b));
  const [reference, chosen] = candidates.find(([, found]) => pagesOf(found) >= pages) ?? candidates.at(-1) ?? [];
  if (!reference || !chosen) {
    const maximum = Math.min(pages + Math.max(SPARE_PAGES, pages >> 2), 2 ** 32 / PAGE);
    const memory = new WebAssembly.Memory({ initial: pages, maximum, shared: isShared });
    return { memory, instances: new Map(), isShared, maximum };
  }
  if (pagesOf(chosen) < pages) chosen.memory.grow(pages - pagesOf(chosen));
  idle.delete(reference);
  return chosen;
}

export class WasmHeap {
  readonly #memory: Memory;
  /** The programs have no static data and no stack, so all but address 0 is free. */
  #top = ALIGNMENT;
  #parallel: ParallelLoop | undefined;
  /** A worker that went silent may yet write, so its memory is never used again. */
  #hasLostWorker = false;

  private constructor(memory: Memory) {
    this.#memory = memory;
  }

  /**
   * None without WebAssembly SIMD, or if the engine refuses the memory. Threads can work only in a shared heap. One that
   * will be kept for long takes no idle memory that is far larger than it needs.
   */
  static open(bytes: number, isShared: boolean, isKept: boolean = false): WasmHeap | undefined {
    if (!hasSimd() || bytes > MAX_BYTES) return undefined;
    try {
      const pages = Math.ceil((bytes + ALIGNMENT) / PAGE);
      return new WasmHeap(takeMemory(isShared, pages, isKept ? 4 * pages : Infinity));
    } catch {
      // Each memory reserves gigabytes of address space, which a limit such as `ulimit -v` can deny.
      return undefined;
    }
  }

  hasRoomFor(layout: Layout): boolean {
    return this.#top + bytesOf(layout) <= this.#memory.memory.buffer.byteLength;
  }

  /** The heap is a stack: only the newest workspace's memory comes back when it is released. */
  allocate<const L extends Layout>(layout: L): Workspace<L> {
    const start = this.#top;
    const end = start + bytesOf(layout);
    this.#top = end;
    return {
      arrays: arraysIn(this.#memory.memory.buffer, start, layout),
      release: (): void => {
        if (this.#top === end) this.#top = start;
      },
    };
  }

  functionsOf(program: Program): LoopFunctions {
    const { memory, instances, isShared } = this.#memory;
    if (!instances.has(program)) instances.set(program, instantiate(moduleOf(program, isShared), memory));
    return instances.get(program) as LoopFunctions;
  }

  /** Runs one of this heap's functions over a range, chunk by chunk, with the pool's help if there is one. */
  runRange(loop: RangeLoop, range: RangeJob, pool: ThreadPool | undefined): void {
    const { memory, instances, isShared } = this.#memory;
    const { job, scratch, count, chunk } = range;
    if (pool?.openLoop && isShared && count > chunk && !this.#hasLostWorker) {
      if (!this.#parallel?.canRun(loop)) {
        const modules = Array.from(instances.keys(), (program) => moduleOf(program, true));
        this.#parallel = pool.openLoop({ modules, memory }, [...instances.values()].flatMap(Object.values));
      }
      if (this.#parallel.run(loop, range)) return;
      this.#hasLostWorker = true;
    }
    for (let start = 0; start < count; start += chunk) loop(job, scratch, start, Math.min(start + chunk, count));
  }

  /** Lets the workers go, until the next shared range. */
  releaseWorkers(): void {
    this.#parallel?.close();
    this.#parallel = undefined;
  }

  /** Offers the memory for reuse. Call it once. */
  release(): void {
    this.releaseWorkers();
    if (!this.#hasLostWorker) idle.add(new WeakRef(this.#memory));
  }
}
