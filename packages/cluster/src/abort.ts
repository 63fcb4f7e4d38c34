/** Settles as the promise does, or rejects as soon as the signal is aborted. */
export function unlessAborted<Value>(promise: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise<Value>((resolve, reject) => {
    const onAbort = (): void => reject(signal.reason);
    if (signal.aborted) onAbort();
    signal.addEventListener("abort", onAbort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", onAbort));
  });
}

const CLEANUP_TIMEOUT_MS = 3000;

/** Waits a short time for a cleanup and ignores its failure, since Redis may be down. */
export async function tryCleanup(cleanup: Promise<unknown>): Promise<void> {
  await unlessAborted(cleanup, AbortSignal.timeout(CLEANUP_TIMEOUT_MS)).catch(() => {});
}
