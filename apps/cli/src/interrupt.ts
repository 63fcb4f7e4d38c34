import { setImmediate } from "node:timers/promises";

/** 128 and the signal's number, as a shell reports it. */
const EXIT_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;

export class Interrupted extends Error {
  readonly exitCode: number;

  constructor(exitCode: number) {
    super("interrupted");
    this.exitCode = exitCode;
  }
}

/**
 * Turns Ctrl-C into an abort, so that `work` can stop cleanly, and then throws `Interrupted`. A second one, or one outside
 * this call, ends the process as usual: a listener would never run during a synchronous fit.
 */
export async function untilInterrupted<Result>(
  work: (signal: AbortSignal) => Result | Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const onSignal = (name: keyof typeof EXIT_CODES): void => controller.abort(new Interrupted(EXIT_CODES[name]));
  const stopListening = async (): Promise<void> => {
    // A signal that came during synchronous work waits for the event loop's next poll, and is lost if nothing listens by
    // then. The first turn may start after this round's poll.
    await setImmediate();
    await setImmediate();
    for (const name of Object.keys(EXIT_CODES)) process.off(name, onSignal);
    controller.signal.throwIfAborted();
  };
  for (const name of Object.keys(EXIT_CODES)) process.once(name, onSignal);
  try {
    return await work(controller.signal);
  } finally {
    await stopListening();
  }
}
