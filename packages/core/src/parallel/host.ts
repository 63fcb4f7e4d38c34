import type * as WorkerThreads from "node:worker_threads";

// Node's modules are reached at run time, so that bundlers for the browser see no import of them.

export function nodeThreads(): typeof WorkerThreads | undefined {
  return globalThis.process?.getBuiltinModule?.("node:worker_threads");
}

export function availableThreads(): number {
  const cores = globalThis.process?.getBuiltinModule?.("node:os").availableParallelism();
  return cores ?? globalThis.navigator?.hardwareConcurrency ?? 1;
}

/** Sharing a synchronous call needs shared memory and leave to wait, which a browser's main thread lacks. */
export function canShareWork(): boolean {
  try {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 1, 0);
    return true;
  } catch {
    return false;
  }
}
