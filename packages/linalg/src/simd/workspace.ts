// A workspace is a set of arrays that the loops can reach. All are laid out at once, so memory never grows under a view.

import { remedy, SvmError } from "../errors.js";
import { PAIR_PROGRAM } from "../generated/wasm.js";
import type { Crew, ThreadPool } from "./crew.js";
import { instantiate, type Program, type WasmExports, wasmModule } from "./module.js";

interface ArrayTypes {
  u8: Uint8Array;
  i32: Int32Array;
  f32: Float32Array;
  f64: Float64Array;
}

/** The type and length of each array, by name. */
export type Layout = Readonly<Record<string, readonly [keyof ArrayTypes, number]>>;

export interface Workspace<L extends Layout> {
  /** They start with whatever their last user left in them. */
  readonly arrays: { readonly [Name in keyof L]: ArrayTypes[L[Name][0]] };
  /** A program's functions on this memory, if it is WebAssembly's. */
  exportsOf(program: Program): WasmExports | undefined;
  readonly crew?: Crew;
  /** Frees the pool's workers and offers the memory for reuse. */
  release(): void;
}

interface Heap {
  readonly memory: WebAssembly.Memory;
  readonly instances: Map<Program, WasmExports>;
  readonly shared: boolean;
}

interface ArrayType {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike, at: number, length: number): ArrayBufferView;
}

const TYPES: Readonly<Record<keyof ArrayTypes, ArrayType>> = {
  u8: Uint8Array,
  i32: Int32Array,
  f32: Float32Array,
  f64: Float64Array,
};
const PAGE = 2 ** 16;
const MAX_PAGES = 2 ** 16;
const ALIGNMENT = 128;

/** WebAssembly memory cannot shrink. Held weakly, a heap serves the next fit and is collected when none comes. */
const idleHeaps = new Set<WeakRef<Heap>>();

export function createWorkspace<const L extends Layout>(layout: L, pool?: ThreadPool): Workspace<L> {
  // The module has no static data and no stack, so all but address 0 is ours.
  let bytes = ALIGNMENT;
  const placed = Object.entries(layout).map(([name, [type, length]]) => {
    const at = bytes;
    bytes += Math.ceil((length * TYPES[type].BYTES_PER_ELEMENT) / ALIGNMENT) * ALIGNMENT;
    return { name, type, length, at };
  });
  if (bytes >= PAGE * MAX_PAGES) throw tooLarge(bytes, "over the 4096 MB that WebAssembly can address");
  const arraysIn = (buffer: ArrayBufferLike): Workspace<L>["arrays"] =>
    Object.fromEntries(
      placed.map(({ name, type, length, at }) => [name, new TYPES[type](buffer, at, length)]),
    ) as Workspace<L>["arrays"];

  const shared = pool !== undefined && pool.threads > 1;
  const module = wasmModule(PAIR_PROGRAM, shared);
  const heap = module && takeHeap(shared, Math.ceil(bytes / PAGE));
  if (!heap) return { arrays: arraysIn(plainBuffer(bytes)), exportsOf: () => undefined, release: () => {} };

  const crew = shared ? pool.crew(module, heap.memory) : undefined;
  let released = false;
  return {
    arrays: arraysIn(heap.memory.buffer),
    crew,
    exportsOf(program): WasmExports | undefined {
      const own = wasmModule(program, shared);
      if (own && !heap.instances.has(program)) heap.instances.set(program, instantiate(own, heap.memory));
      return heap.instances.get(program);
    },
    release(): void {
      crew?.dismiss();
      if (!released && !crew?.broken) idleHeaps.add(new WeakRef(heap));
      released = true;
    },
  };
}

/** The smallest idle heap that fits, else the largest one grown, else a new one. None if the engine refuses. */
function takeHeap(shared: boolean, pages: number): Heap | undefined {
  const pagesOf = (heap: Heap): number => heap.memory.buffer.byteLength / PAGE;
  const idle: [WeakRef<Heap>, Heap][] = [];
  for (const reference of idleHeaps) {
    const heap = reference.deref();
    if (!heap) idleHeaps.delete(reference);
    else if (heap.shared === shared) idle.push([reference, heap]);
  }
  idle.sort(([, a], [, b]) => pagesOf(a) - pagesOf(b));
  const chosen = idle.find(([, heap]) => pagesOf(heap) >= pages) ?? idle.at(-1);
  try {
    if (!chosen) {
      const memory = new WebAssembly.Memory({ initial: pages, maximum: MAX_PAGES, shared });
      return { memory, instances: new Map(), shared };
    }
    const [reference, heap] = chosen;
    if (pagesOf(heap) < pages) heap.memory.grow(pages - pagesOf(heap));
    idleHeaps.delete(reference);
    return heap;
  } catch {
    // Each WebAssembly memory reserves gigabytes of address space, which a limit such as `ulimit -v` can deny.
    return undefined;
  }
}

function plainBuffer(bytes: number): ArrayBuffer {
  try {
    return new ArrayBuffer(bytes);
  } catch {
    throw tooLarge(bytes, "which cannot be allocated");
  }
}

function tooLarge(bytes: number, reason: string): SvmError {
  const size = Math.ceil(bytes / 2 ** 20);
  return new SvmError("TOO_LARGE", `This needs ${size} MB of working memory, ${reason}. Use fewer rows.`, [
    remedy("Make the cache smaller", "memoryMb"),
  ]);
}
