import { SHARED_FLAG, SHARED_FLAG_AT, WASM_BASE64 } from "../generated/wasm.js";

/** The loops that threads can share, each taking a range of rows. */
export const RANGE_LOOPS = [
  "pairColumns32",
  "pairColumns64",
  "pairRows32",
  "pairRows64",
  "pairSums32",
  "pairSums64",
] as const;
export type RangeLoop = (typeof RANGE_LOOPS)[number];

type VectorLoop =
  "addScaled32" | "addScaled64" | "addDifference" | "argMinSum" | "argMaxGain" | "sweepCoordinates" | "packAll";

/** The exports of assembly/index.ts. Arrays are passed as byte addresses. */
export type WasmExports = Readonly<Record<RangeLoop | VectorLoop, (...args: number[]) => number>>;

const compiled = new Map<boolean, WebAssembly.Module | undefined>();

/** Compiles on first use. Gives `undefined` without WebAssembly or SIMD, or where a content security policy forbids it. */
export function wasmModule(shared: boolean): WebAssembly.Module | undefined {
  if (typeof WebAssembly === "undefined") return undefined;
  if (!compiled.has(shared)) {
    const text = atob(WASM_BASE64);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at);
    if (shared) bytes[SHARED_FLAG_AT] = SHARED_FLAG;
    try {
      compiled.set(shared, new WebAssembly.Module(bytes));
    } catch {
      compiled.set(shared, undefined);
    }
  }
  return compiled.get(shared);
}

export function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): WasmExports {
  return new WebAssembly.Instance(module, { env: { memory } }).exports as WasmExports;
}

/** Whether the fast loops run here. Without them, plain TypeScript gives the same answers more slowly. */
export function hasSimd(): boolean {
  return wasmModule(false) !== undefined;
}
