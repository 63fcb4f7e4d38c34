import { PAIR_PROGRAM } from "../generated/wasm.js";

/** The loops that threads can share, each taking a range of rows. */
export const RANGE_LOOPS = ["pairValues32", "pairValues64", "pairSums32", "pairSums64"] as const;
export type RangeLoop = (typeof RANGE_LOOPS)[number];

/** A module as scripts/compile-wasm.mjs inlines it. */
export type Program = typeof PAIR_PROGRAM;

/** A program's functions. Arrays are passed as byte addresses. */
export type WasmExports = Readonly<Record<string, (...args: number[]) => number>>;

/** For each program, its module for memory that is not shared, and for memory that is. `null` if it does not compile. */
const compiled = new Map<Program, (WebAssembly.Module | null)[]>();

function compile({ text, flagAt, sharedFlag }: Program, shared: boolean): WebAssembly.Module | null {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    bytes[length++] = code < 120 ? code - 40 : 80 * (code - 119) + text.charCodeAt(++at) - 40;
  }
  if (shared) bytes[flagAt] = sharedFlag;
  try {
    return new WebAssembly.Module(bytes.subarray(0, length));
  } catch {
    return null;
  }
}

/** Compiles on first use. Gives `undefined` without WebAssembly or SIMD, or where a content security policy forbids it. */
export function wasmModule(program: Program, shared: boolean): WebAssembly.Module | undefined {
  if (typeof WebAssembly === "undefined") return undefined;
  const modules = compiled.get(program) ?? [];
  if (modules[+shared] === undefined) modules[+shared] = compile(program, shared);
  compiled.set(program, modules);
  return modules[+shared] ?? undefined;
}

export function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): WasmExports {
  return new WebAssembly.Instance(module, { env: { memory } }).exports as WasmExports;
}

/** Whether the fast loops run here. Without them, plain TypeScript gives the same answers more slowly. */
export function hasSimd(): boolean {
  return wasmModule(PAIR_PROGRAM, false) !== undefined;
}
