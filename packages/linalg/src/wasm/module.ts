/** A WebAssembly module as scripts/compile-wasm.mjs inlines it. One byte says whether its memory is shared. */
export interface Program {
  /** Each byte plus 3, so that SIMD's prefix 253 is 0: a "~" for each 86 of that, then character 40 + the rest. */
  readonly text: string;
  readonly length: number;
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
    const { text } = program;
    const bytes = new Uint8Array(program.length);
    for (let k = 0, at = 0; k < text.length; k++) {
      const code = text.charCodeAt(k);
      if (code === 126) bytes[at] += 86;
      else bytes[at++] += code - 43;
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
