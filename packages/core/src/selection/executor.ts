import { availableThreads, MAX_THREADS, pause } from "@svm/model/internal";
import { holdsFunction } from "../estimators/recipe.js";
import { type OwnWorker, withWorker } from "../runtime/with-worker.js";
import { type FitOutcome, runTask, type SearchData, type SearchTask, type TaskCall } from "./task.js";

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
      const workers = isSendable ? Math.min(threads, tasks.length, MAX_THREADS) : 1;
      const threadsEach = Math.floor(threads / workers);
      let next = 0;
      const work = async (worker: OwnWorker<TaskCall> | undefined): Promise<void> => {
        for (let unsent: SearchData | undefined = data; next < tasks.length; unsent = undefined) {
          const index = next++;
          const task = tasks[index];
          const report = (): void => onFit(index);
          if (!worker) await pause(signal);
          const call = { kind: "task", data: unsent, task, threads: threadsEach } as const;
          onResult(index, worker ? await worker.call(call, report) : runTask(data, task, threadsEach, report));
        }
      };
      await Promise.all(
        Array.from({ length: workers }, () => (isSendable ? withWorker(threads, signal, work) : work(undefined))),
      );
    },
  };
}
