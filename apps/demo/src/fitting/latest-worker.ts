import type { Failure, Job } from "./messages.js";

/** A stale job gets this long, since finishing a quick one costs less than starting another worker. */
const STALE_JOB_TIMEOUT_MS = 400;

/** A long-lived worker that runs only the latest job. Jobs that are replaced while they wait are dropped. */
export class LatestWorker<Result> {
  readonly #onResult: (result: Result | Failure, job: Job) => void;
  #worker: Worker | undefined;
  #isReady = false;
  #running: Job | undefined;
  #waiting: Job | undefined;
  #timer: number | undefined;

  constructor(onResult: (result: Result | Failure, job: Job) => void) {
    this.#onResult = onResult;
  }

  submit(job: Job): void {
    this.#waiting = job;
    if (!this.#worker) this.#start();
    else if (!this.#running) this.#sendWaiting();
    else this.#timer ??= window.setTimeout(() => this.#start(), STALE_JOB_TIMEOUT_MS);
  }

  stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#isReady = false;
    this.#endJob();
  }

  #endJob(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#running = undefined;
  }

  #start(): void {
    this.stop();
    const worker = new Worker(new URL("./fit.worker.ts", import.meta.url), { type: "module" });
    this.#worker = worker;
    worker.onmessage = ({ data }: MessageEvent<Result | Failure | "ready">): void => {
      if (worker !== this.#worker) return;
      const job = this.#running;
      this.#isReady = true;
      this.#endJob();
      this.#sendWaiting();
      if (job && data !== "ready") this.#onResult(data, job);
    };
    worker.onerror = (): void => {
      const job = this.#waiting ?? this.#running;
      this.stop();
      if (job)
        this.#onResult({ kind: "failed", message: "The worker that trains models failed. Reload the page." }, job);
    };
  }

  #sendWaiting(): void {
    if (!this.#isReady || !this.#waiting) return;
    this.#running = this.#waiting;
    this.#waiting = undefined;
    this.#worker?.postMessage(this.#running);
  }
}
