import { pause } from "@svm/model/internal";
import type { Steps } from "@svm/qp/internal";

/** Work on the calling thread lets timers and input in this often. */
const SLICE_MS = 25;

/**
 * The driver for a computation that may yield promises. A rejection or an abort ends it from outside: its `finally`
 * blocks run, but it cannot mistake a lost device for the failure of one fit among many.
 */
export async function runAsync<Result>(steps: Steps<Result>, signal: AbortSignal | undefined): Promise<Result> {
  try {
    for (let since = performance.now(); ; ) {
      signal?.throwIfAborted();
      const next = steps.next();
      if (next.done) return next.value;
      if (next.value instanceof Promise) await next.value;
      else if (performance.now() - since < SLICE_MS) continue;
      else await pause(signal);
      since = performance.now();
    }
  } finally {
    steps.return(undefined as Result);
  }
}
