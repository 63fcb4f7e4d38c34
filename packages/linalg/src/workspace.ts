// A workspace is a set of arrays in one buffer, which compiled loops reach by their byte offsets.

import { remedy, SvmError } from "./errors.js";

interface ArrayTypes {
  u8: Uint8Array;
  i32: Int32Array;
  f32: Float32Array;
  f64: Float64Array;
}

/** The type and length of each array, by name. */
export type Layout = Readonly<Record<string, readonly [keyof ArrayTypes, number]>>;
export type ArraysOf<L extends Layout> = { readonly [Name in keyof L]: ArrayTypes[L[Name][0]] };

export interface Workspace<L extends Layout> {
  /** They lie in the layout's order, and start with whatever their last user left in them. */
  readonly arrays: ArraysOf<L>;
  /** Offers the memory for reuse. */
  release(): void;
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

/** Two cache lines. Every array starts at a multiple of this. */
export const ALIGNMENT: number = 128;
/** The loops use 32-bit offsets. */
export const MAX_BYTES: number = 2 ** 32 - 2 ** 16;

function alignedBytes(entry: Layout[string]): number {
  return Math.ceil((entry[1] * TYPES[entry[0]].BYTES_PER_ELEMENT) / ALIGNMENT) * ALIGNMENT;
}

export function bytesOf(layout: Layout): number {
  let bytes = 0;
  for (const name in layout) bytes += alignedBytes(layout[name]);
  return bytes;
}

export function arraysIn<L extends Layout>(buffer: ArrayBufferLike, start: number, layout: L): ArraysOf<L> {
  const arrays: Record<string, ArrayBufferView> = {};
  for (const name in layout) {
    arrays[name] = new TYPES[layout[name][0]](buffer, start, layout[name][1]);
    start += alignedBytes(layout[name]);
  }
  return arrays as ArraysOf<L>;
}

/** Fresh memory is slow at first touch. Held weakly, the last buffer serves the next problem, or is collected. */
let idle: WeakRef<ArrayBuffer> | undefined;

/** A workspace in an ordinary buffer. `alignedStart` tells where in a buffer the first cache line begins. */
export function bufferWorkspace<const L extends Layout>(
  layout: L,
  alignedStart: (buffer: ArrayBuffer) => number = () => 0,
): Workspace<L> {
  const bytes = bytesOf(layout) + ALIGNMENT;
  const last = idle?.deref();
  // A weak reference holds its target until the caller returns to the event loop, so buffers must grow in few steps.
  const grown = Math.max(bytes, Math.min(2 * (last?.byteLength ?? 0), 2 ** 28));
  const buffer = last && last.byteLength >= bytes ? last : allocateBuffer(grown);
  idle = undefined;
  return {
    arrays: arraysIn(buffer, alignedStart(buffer), layout),
    release(): void {
      // Cloudflare Workers with an older compatibility date lack it.
      if (typeof WeakRef !== "undefined") idle = new WeakRef(buffer);
    },
  };
}

function allocateBuffer(bytes: number): ArrayBuffer {
  try {
    if (bytes <= MAX_BYTES) return new ArrayBuffer(bytes);
  } catch {
    // The refusal below says what did not fit.
  }
  throw outOfMemory(bytes);
}

export function outOfMemory(bytes: number): SvmError {
  const reason = bytes > MAX_BYTES ? "over the limit of 4096 MB" : "which cannot be allocated";
  const size = Math.ceil(bytes / 2 ** 20);
  return new SvmError("TOO_LARGE", `This needs ${size} MB of working memory, ${reason}.`, [
    remedy("Use fewer rows"),
    remedy("Make the cache smaller", "memoryMb"),
  ]);
}
