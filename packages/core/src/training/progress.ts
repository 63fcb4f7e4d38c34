import type { JobListener } from "../parallel/machines.js";
import { now } from "./job.js";

export interface Progress {
  /** An estimate of the share done, from 0 to 1. It never falls, and is 1 in the last call. */
  readonly fraction: number;
  readonly iterations: number;
  /** The KKT violation of the problem in hand, which has to come down to `tol`. */
  readonly violation: number;
  readonly seconds: number;
}

/** The violation falls about geometrically, so a machine's share done is measured on its logarithm. */
export function trackProgress(
  machines: number,
  tol: number,
  report: ((progress: Progress) => void) | undefined,
): JobListener {
  const started = now();
  let finished = 0;
  let finishedIterations = 0;
  let worst = 0;
  let last = { fraction: 0, iterations: 0, violation: 0, seconds: 0 };
  const tell = (share: number, iterations: number, violation: number): void => {
    last = {
      fraction: Math.max(last.fraction, (finished + share) / machines),
      iterations: Math.max(last.iterations, finishedIterations + iterations),
      violation,
      seconds: (now() - started) / 1000,
    };
    report?.({ ...last });
  };
  return {
    onRound({ iterations, violation }): void {
      worst = Math.max(worst, violation);
      tell(
        worst > tol ? Math.min(Math.log(worst / violation) / Math.log(worst / tol), 0.99) : 0,
        iterations,
        violation,
      );
    },
    onMachine({ iterations }): void {
      finished++;
      finishedIterations += iterations;
      worst = 0;
      tell(0, 0, last.violation);
    },
  };
}
