import type { SerializedData } from "./data-transfer.js";
import type { FitOutcome, JobData, Search } from "./protocol.js";
import { hashOf, toBytes } from "./serialization.js";

interface PendingJob {
  readonly id: string;
  readonly data: JobData;
  /** The search's tasks that this job computes. There are several if the grid repeats a point. */
  readonly indices: number[];
  readonly fits: number;
  readonly heldOut: number;
  fitsReported: number;
}

/** The jobs that a search is waiting for, by id. Each fit and result is reported once, even if its job runs twice. */
export class PendingJobs extends Map<string, PendingJob> {
  readonly #search: Search;

  constructor(search: Search, { dataId, dataHash, parts }: SerializedData, keepMs: number) {
    super();
    this.#search = search;
    const foldSizes = new Map<number, number>();
    for (const fold of search.data.foldOf) foldSizes.set(fold, (foldSizes.get(fold) ?? 0) + 1);
    for (const [index, given] of search.tasks.entries()) {
      // `threads` is left out, because the worker chooses it and it changes no result.
      const recipe = given.recipe.map(({ name, options: { threads: _, ...options } }) => ({ name, options }));
      const task = { ...given, recipe };
      const data = { dataId, dataHash, dataParts: parts.length, task: toBytes(task).toString("base64"), keepMs };
      const id = hashOf([dataId, task]);
      const [fits, heldOut] = [
        task.path?.length ?? 1,
        search.data.listed?.[task.fold].test.length ?? foldSizes.get(task.fold) ?? 0,
      ];
      if (!this.has(id)) this.set(id, { id, data, indices: [], fits, heldOut, fitsReported: 0 });
      this.get(id)?.indices.push(index);
    }
  }

  /** The first `count` jobs, in the search's order. */
  first(count: number): PendingJob[] {
    const jobs: PendingJob[] = [];
    for (const job of this.values()) if (jobs.push(job) === count) break;
    return jobs;
  }

  reportProgress(id: string, fitsDone: number): void {
    const job = this.get(id);
    for (; job && job.fitsReported < Math.min(fitsDone, job.fits); job.fitsReported++)
      for (const index of job.indices) this.#search.onFit(index);
  }

  complete({ id, indices }: PendingJob, outcomes: readonly FitOutcome[]): void {
    if (this.delete(id)) for (const index of indices) this.#search.onResult(index, outcomes);
  }
}
