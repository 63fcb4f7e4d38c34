import type { SmoProgress } from "@svm/qp";

/** What `onProgress` is told during a fit. */
export interface Progress {
  /** An estimate of the share done, from 0 to 1. It never falls, and is 1 in the last call. */
  readonly fraction: number;
  readonly iterations: number;
  /** What has to come down to `tol`: the KKT violation of the problem in hand, or a linear estimator's relative gap. */
  readonly violation: number;
  readonly seconds: number;
  /** From a linear estimator, in each call but a machine's last: its passes so far, and its primal objective. */
  readonly epoch?: number;
  readonly objective?: number;
}

/** Told of each finished machine, and of each round of the one in training. */
export interface JobListener {
  onRound(progress: SmoProgress, extras?: Pick<Progress, "epoch" | "objective">): void;
  onMachine(machine: { readonly iterations: number }, violation?: number): void;
  /** The fit is over, though the time limit may have left machines untrained. */
  onEnd(): void;
}

/** The violation falls about geometrically, so a machine's share done is measured on its logarithm. */
export function trackProgress(
  machines: number,
  tol: number,
  report: ((progress: Progress) => void) | undefined,
): JobListener {
  if (!report) return { onRound(): void {}, onMachine(): void {}, onEnd(): void {} };
  const started = now();
  let finished = 0;
  let finishedIterations = 0;
  let worst = 0;
  let last = { fraction: 0, iterations: 0, violation: 0, seconds: 0 };
  const tell = (share: number, iterations: number, violation: number, extras?: Partial<Progress>): void => {
    last = {
      fraction: Math.max(last.fraction, (finished + share) / machines),
      iterations: Math.max(last.iterations, finishedIterations + iterations),
      violation,
      seconds: (now() - started) / 1000,
    };
    report({ ...last, ...extras });
  };
  return {
    onRound({ iterations, violation }, extras): void {
      worst = Math.max(worst, violation);
      tell(
        worst > tol ? Math.min(Math.log(worst / violation) / Math.log(worst / tol), 0.99) : 0,
        iterations,
        violation,
        extras,
      );
    },
    onMachine({ iterations }, violation = last.violation): void {
      finished++;
      finishedIterations += iterations;
      worst = 0;
      tell(0, 0, violation);
    },
    onEnd(): void {
      if (finished < machines) tell(machines - finished, 0, last.violation);
    },
  };
}

/** Milliseconds on a clock that all threads share. */
export function now(): number {
  return performance.timeOrigin + performance.now();
}
