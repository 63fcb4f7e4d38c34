// SMO's loops in WebAssembly. Where that cannot run, or is refused memory, the plain loops take over.

import { bytesOf, type Layout, WasmHeap, type Workspace } from "@svm/linalg/internal";
import { PROGRAM } from "../generated/wasm.js";
import type { BatchShape, SmoBackend } from "./backend.js";
import { plainSmo } from "./plain.js";
import { type StateShape, stateLayout, writeHeader } from "./state.js";
import { batchLayout, writeBatchHeader } from "./workspaces.js";

/** In a batch's header, after the offsets: the first problem of a call, and as a float64 its tolerance. */
const [FIRST_WORD, TOL_WORD] = [12, 14];

/** The matrix's heap if it has room, or else a heap of one's own. */
function heapFor(bytes: number, given: WasmHeap | undefined, isShared: boolean): [WasmHeap, () => void] | undefined {
  if (given?.hasRoomFor({ all: ["u8", bytes] })) return [given, () => {}];
  const heap = WasmHeap.open(bytes, isShared);
  return heap && [heap, () => heap.release()];
}

function threadShape({ precision, largest }: BatchShape): StateShape {
  return { precision, variables: largest, groups: 1, capacity: largest, matrixLength: largest * (largest + 16) };
}

/** The WebAssembly memory that a state takes. */
export function stateBytes(shape: StateShape): number {
  return bytesOf(stateLayout(shape));
}

/** The same for a batch, with a state for each thread. */
export function batchBytes(shape: BatchShape, threads: number): number {
  return bytesOf(batchLayout(shape)) + threads * stateBytes(threadShape(shape));
}

export const wasmSmo: SmoBackend = {
  stepCost: plainSmo.stepCost,

  open(shape, given) {
    const [heap, releaseHeap] = heapFor(stateBytes(shape), given, false) ?? [];
    if (!heap || !releaseHeap) return plainSmo.open(shape, undefined);
    const { arrays: state, release } = heap.allocate(stateLayout(shape));
    writeHeader(state, shape);
    const wasm = heap.functionsOf(PROGRAM);
    const at = state.header.byteOffset;
    return {
      state,
      loops: {
        findExtremes: () => wasm.findExtremes(at),
        shrink: () => wasm.shrink(at),
        select: (keep, salt, violation, unit) => wasm.select(at, keep, salt, violation, unit),
        takeSteps: (tolerance, maxSteps, unit, floor) => wasm.takeSteps(at, tolerance, maxSteps, unit, floor),
        finish: () => wasm.finish(at),
        combineRows: () => wasm.combineRows(at),
        addTotals: () => wasm.addTotals(at),
      },
      release(): void {
        release();
        releaseHeap();
      },
    };
  },

  openBatch(shape, given, threads) {
    const [heap, releaseHeap] = heapFor(batchBytes(shape, threads), given, false) ?? [];
    if (!heap || !releaseHeap) return undefined;
    const batch = heap.allocate(batchLayout(shape));
    const { header } = batch.arrays;
    writeBatchHeader(batch.arrays, shape);
    const own = threadShape(shape);
    const states = Array.from({ length: threads }, () => heap.allocate(stateLayout(own)));
    for (const { arrays } of states) writeHeader(arrays, own);
    const memory = {
      job: header.byteOffset,
      scratch: states[0].arrays.header.byteOffset,
      scratchStride: stateBytes(own),
    };
    const { solveBatch } = heap.functionsOf(PROGRAM);
    const tolerance = new Float64Array(header.buffer, header.byteOffset + 4 * TOL_WORD, 1);
    return {
      ...batch.arrays,
      solve(first, count, tol, pool): void {
        header[FIRST_WORD] = first;
        tolerance[0] = tol;
        heap.runRange(solveBatch, { ...memory, count, chunk: Math.ceil(2e4 / shape.largest ** 2) }, pool);
      },
      release(): void {
        for (const workspace of [batch, ...states].reverse() as Workspace<Layout>[]) workspace.release();
        releaseHeap();
      },
    };
  },
};
