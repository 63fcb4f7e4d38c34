import { range } from "@svm/linalg";
import { bytesOf, WasmHeap } from "@svm/linalg/internal";
import { PROGRAM } from "../../generated/wasm.js";
import type { PackedRows, PackRequest } from "../backend.js";
import { PairLoops, type Side, scratchBytes } from "./loops.js";
import { allocateTable, fillTable, formatsFor, type RowTable, sizesOf, tableBytes } from "./row-table.js";

/** Kernel values that are computed at one time for a block that lies outside the heap. */
const STAGED_VALUES = 2 ** 18;

function sideOf(table: RowTable, list: Int32Array): Side {
  table.list.set(list);
  return { table, count: list.length };
}

/** None if the engine refuses the memory. */
export function packRows(request: PackRequest, spareBytes: number): PackedRows | undefined {
  const { transform, X, rows: chosen, precision, pool } = request;
  const { total, longest } = transform.sizeBound(X, chosen);
  const listLength = 2 * chosen.length;
  const layout = {
    otherList: ["i32", listLength],
    places: ["i32", listLength],
    weightIndptr: ["i32", 2],
    weightIndices: ["i32", listLength],
    weightValues: [precision, listLength],
    totals: ["f64", listLength],
    staged: [precision, Math.min(listLength ** 2, Math.max(STAGED_VALUES, 32 * listLength))],
  } as const;
  for (const format of formatsFor(request)) {
    const shape = { precision, rows: chosen.length, listLength, ...sizesOf(format, chosen.length, total) };
    const scratch = { format, precision, longestRow: longest, tableRows: 0, threads: pool?.threads ?? 1 };
    const bytes = tableBytes(shape) + scratchBytes(scratch) + bytesOf(layout);
    const heap = WasmHeap.open(bytes + spareBytes, pool !== undefined) ?? WasmHeap.open(bytes, pool !== undefined);
    if (!heap) return undefined;
    const table = allocateTable(heap, shape);
    const norms = fillTable(table, format, request, total);
    if (!norms) {
      heap.release();
      continue;
    }
    const loops = new PairLoops(heap, scratch, PROGRAM);
    loops.rowLength = table.indptr[chosen.length] / chosen.length;
    const { otherList, places, weightIndptr, weightIndices, weightValues, totals, staged } =
      heap.allocate(layout).arrays;
    const other = { ...table, list: otherList };
    const weights = { indptr: weightIndptr.fill(0), indices: weightIndices, values: weightValues };
    weightIndices.set(range(listLength));
    return {
      backend: "wasm",
      encoding: format.encoding.name,
      isDense: format.isDense,
      norms,
      heap,
      block(rows, columns, out, starts): void {
        const width = columns.length;
        if (width === 0) return;
        const columnSide = sideOf(other, columns);
        if (out.buffer === staged.buffer) {
          places.set(starts.subarray(0, rows.length));
          loops.block(sideOf(table, rows), columnSide, out, places, pool);
          return;
        }
        const height = Math.floor(staged.length / width);
        for (let first = 0; first < rows.length; first += height) {
          const batch = rows.subarray(first, first + height);
          for (let k = 0; k < batch.length; k++) places[k] = k * width;
          loops.block(sideOf(table, batch), columnSide, staged, places, pool);
          for (let k = 0; k < batch.length; k++)
            out.set(staged.subarray(k * width, (k + 1) * width), starts[first + k]);
        }
      },
      product(rows, columns, factors, out): void {
        weightIndptr[1] = columns.length;
        weightValues.set(factors.subarray(0, columns.length));
        const target = out.buffer === totals.buffer ? out : totals;
        loops.sums(sideOf(table, columns), sideOf(other, rows), weights, undefined, target, pool);
        if (target !== out) out.set(totals.subarray(0, rows.length));
      },
      release: () => heap.release(),
    };
  }
  return undefined;
}
