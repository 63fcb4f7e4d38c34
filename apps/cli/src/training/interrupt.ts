const SIGNALS = { SIGINT: 130, SIGTERM: 143 } as const;

export class Interrupted extends Error {
  readonly exitCode: number;

  constructor(exitCode: number) {
    super("interrupted");
    this.exitCode = exitCode;
  }
}

/**
 * Turns Ctrl-C into an abort, so that asynchronous work can stop cleanly. A second one, or one outside this call, ends the
 * process as usual: a listener would never run during a synchronous fit.
 */
export async function untilInterrupted<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const onSignal = (name: keyof typeof SIGNALS): void => controller.abort(new Interrupted(SIGNALS[name]));
  for (const name of Object.keys(SIGNALS)) process.once(name, onSignal);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of Object.keys(SIGNALS)) process.off(name, onSignal);
  }
}
