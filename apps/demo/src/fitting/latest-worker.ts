import type { Failure } from "./messages.js";

/** A stale job gets this long, since finishing a quick one costs less than starting another worker. */
const STALE_JOB_TIMEOUT_MS = 400;

const WORKER_FAILED: Failure = {
  kind: "failed",
  message: "The worker that trains models failed. Move a point to start it again, or reload the page.",
};

/**
 * A long-lived worker that runs only the latest job. Jobs that are replaced while they wait are dropped.
 * The worker posts "ready" once, and then a result for each job.
 */
export class LatestWorker<Job, Result> {
  readonly #create: () => Worker;
  readonly #onResult: (result: Result | Failure, job: Job) => void;
  #worker: Worker | undefined;
  #isReady = false;
  #running: Job | undefined;
  #waiting: Job | undefined;
  #timer: number | undefined;

  constructor(create: () => Worker, onResult: (result: Result | Failure, job: Job) => void) {
    this.#create = create;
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
    try {
      this.#worker = this.#create();
    } catch {
      this.#fail();
      return;
    }
    const worker = this.#worker;
    worker.onmessage = ({ data }: MessageEvent<Result | Failure | "ready">): void => {
      if (worker !== this.#worker) return;
      const job = this.#running;
      this.#isReady = true;
      this.#endJob();
      this.#sendWaiting();
      if (job && data !== "ready") this.#onResult(data, job);
    };
    worker.onerror = (): void => this.#fail();
    worker.onmessageerror = (): void => this.#fail();
  }

  #fail(): void {
    const job = this.#waiting ?? this.#running;
    this.stop();
    if (job) this.#onResult(WORKER_FAILED, job);
  }

  #sendWaiting(): void {
    if (!this.#isReady || !this.#waiting) return;
    this.#running = this.#waiting;
    this.#waiting = undefined;
    this.#worker?.postMessage(this.#running);
  }
}
