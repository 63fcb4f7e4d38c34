import type { FitRuntime } from "../runtime/runtime.js";
import type { FitOptions } from "./options.js";
import type { Progress } from "./progress.js";
import { now } from "./progress.js";

/** What a fit gets whose turn comes after the time limit. */
const LEAST_SECONDS = 1e-4;

/** Fits that run one after another, and share one time limit and one measure of progress. */
export class FitSeries {
  readonly runtime: FitRuntime;
  readonly #report: FitOptions["onProgress"];
  readonly #started = now();
  #share = 0;
  #last: Progress = { fraction: 0, iterations: 0, violation: 0, seconds: 0 };

  constructor(onProgress: FitOptions["onProgress"], runtime: FitRuntime) {
    this.#report = onProgress;
    this.runtime = runtime;
  }

  get seconds(): number {
    return (now() - this.#started) / 1000;
  }

  get secondsLeft(): number {
    return this.runtime.timeLimit - this.seconds;
  }

  /** For the next fit, which is this share of the whole. */
  next(share: number, timeLimit: number): { onProgress: FitOptions["onProgress"]; runtime: FitRuntime } {
    const before = this.#share;
    const { iterations } = this.#last;
    this.#share += share;
    const onProgress = (progress: Progress): void => {
      this.#last = {
        ...progress,
        // Only `end` says 1.
        fraction: Math.min(before + share * progress.fraction, 0.999),
        iterations: iterations + progress.iterations,
        seconds: this.seconds,
      };
      this.#report?.(this.#last);
    };
    return {
      onProgress: this.#report && onProgress,
      runtime: { ...this.runtime, timeLimit: Math.max(timeLimit, LEAST_SECONDS) },
    };
  }

  end(): void {
    const { iterations, violation } = this.#last;
    this.#report?.({ fraction: 1, iterations, violation, seconds: this.seconds });
  }
}
