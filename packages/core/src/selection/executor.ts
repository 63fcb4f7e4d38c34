import { holdsFunction } from "../estimators/recipe.js";
import { availableThreads } from "../parallel/host.js";
import { type Lease, pause, withWorker } from "../parallel/lease.js";
import { MAX_THREADS } from "../parallel/pool.js";
import { type FitOutcome, runTask, type SearchData, type SearchTask } from "./task.js";

/** A search as an executor gets it. The form of the data, tasks and results may change in any release, so pass them on unread. */
export interface Search {
  readonly data: SearchData;
  readonly tasks: readonly SearchTask[];
  readonly signal: AbortSignal;
  /** To be called once for each task, in any order. It does not throw. */
  onResult(index: number, outcomes: readonly FitOutcome[]): void;
  /** May be called after each fit of a task, for finer progress. */
  onFit(index: number): void;
}

/** Where the tasks of `gridSearch` and `crossValidate` run. It rejects with the signal's reason once that is aborted. */
export interface Executor {
  run(search: Search): Promise<void>;
}

/** Runs tasks on this machine's workers, each taking the next task as it comes free. */
export function threadExecutor(threads: number = availableThreads()): Executor {
  return {
    async run({ data, tasks, signal, onResult, onFit }): Promise<void> {
      const isSendable = !tasks.some(({ recipe }) => holdsFunction(recipe));
      const seats = isSendable ? Math.min(threads, tasks.length, MAX_THREADS) : 1;
      const threadsEach = Math.floor(threads / seats);
      let next = 0;
      const work = async (lease: Lease | undefined): Promise<void> => {
        for (let unsent: SearchData | undefined = data; next < tasks.length; unsent = undefined) {
          const index = next++;
          const [task, report] = [tasks[index], (): void => onFit(index)];
          if (!lease) await pause(signal);
          const call = { kind: "task", data: unsent, task, threads: threadsEach } as const;
          onResult(index, lease ? await lease.call(call, report) : runTask(data, task, threadsEach, report));
        }
      };
      await Promise.all(
        Array.from({ length: seats }, () => (isSendable ? withWorker(threads, signal, work) : work(undefined))),
      );
    },
  };
}
