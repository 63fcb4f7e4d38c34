/** The promise's outcome, unless the signal comes first. */
export function unlessAborted<Value>(promise: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise<Value>((resolve, reject) => {
    const onAbort = (): void => reject(signal.reason);
    if (signal.aborted) onAbort();
    signal.addEventListener("abort", onAbort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", onAbort));
  });
}

const TIDYING_MS = 3000;

/** Gives tidying up a moment. It may fail or never end, as Redis may be the reason for leaving. */
export async function briefly(tidying: Promise<unknown>): Promise<void> {
  await unlessAborted(tidying, AbortSignal.timeout(TIDYING_MS)).catch(() => {});
}
