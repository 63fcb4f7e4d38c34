/** A WebAssembly module as scripts/compile-wasm.mjs inlines it. One byte says whether its memory is shared. */
export interface Program {
  readonly hex: string;
  readonly flagAt: number;
  readonly sharedFlag: number;
}

/** Compiled loops, by name. Arrays are passed as byte offsets. */
export type LoopFunctions = Readonly<Record<string, (...args: number[]) => number>>;

/** For each program, its module for memory that is not shared, and for memory that is. */
const compiled = new Map<Program, WebAssembly.Module[]>();

export function moduleOf(program: Program, isShared: boolean): WebAssembly.Module {
  const modules = compiled.get(program) ?? [];
  compiled.set(program, modules);
  if (!modules[+isShared]) {
    // A digit's value is in its low four bits, less 9 for a letter.
    const { hex } = program;
    const bytes = new Uint8Array(hex.length / 2);
    for (let at = 0; at < bytes.length; at++) {
      const high = hex.charCodeAt(2 * at);
      const low = hex.charCodeAt(2 * at + 1);
      bytes[at] = 16 * ((high & 15) + 9 * (high >> 6)) + (low & 15) + 9 * (low >> 6);
    }
    if (isShared) bytes[program.flagAt] = program.sharedFlag;
    modules[+isShared] = new WebAssembly.Module(bytes);
  }
  return modules[+isShared];
}

export function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): LoopFunctions {
  return new WebAssembly.Instance(module, { env: { memory } }).exports as LoopFunctions;
}

/** A module with nothing but the type of a function that returns a SIMD vector. */
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123];
let compilesSimd: boolean | undefined;

/** Whether WebAssembly SIMD runs here. An old engine lacks it, and a content security policy can forbid it. */
export function hasSimd(): boolean {
  if (typeof WebAssembly === "undefined") return false;
  try {
    compilesSimd ??= Boolean(new WebAssembly.Module(new Uint8Array(SIMD_PROBE)));
  } catch {
    compilesSimd = false;
  }
  return compilesSimd;
}
