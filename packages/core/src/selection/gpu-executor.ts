// A search on a GPU. Every fold keeps all the rows, and gives the held-out ones weight 0. So the rows are uploaded once,
// or once for each fold where a pipeline's steps are fitted to it, and the held-out rows are decided where they lie.

import { availableThreads } from "@svm/model/internal";
import type { GpuSession } from "../runtime/gpu.js";
import { gpuNotUsed } from "../runtime/gpu.js";
import { runAsync } from "../runtime/run-async.js";
import { type Executor, threadExecutor } from "./executor.js";
import { fitTask, type StagedFold } from "./task.js";

/** Runs the tasks that suit a GPU one after another, and then the others on workers. */
export function gpuExecutor(session: GpuSession, threads: number = availableThreads()): Executor {
  return {
    async run(search): Promise<void> {
      const { data, tasks, signal, onResult, onFit } = search;
      const others: number[] = [];
      let last: { readonly key: string; readonly fold: StagedFold } | undefined;
      for (const [index, task] of tasks.entries()) {
        if (gpuNotUsed(task.recipe[task.recipe.length - 1].options)) {
          others.push(index);
          continue;
        }
        const key = JSON.stringify([task.fold, task.recipe.slice(0, -1), task.weighting?.weights]);
        const reuse = (stage: () => StagedFold): StagedFold => {
          if (last?.key !== key) last = { key, fold: stage() };
          return last.fold;
        };
        const fits = fitTask(data, task, { threads, session, reuse, onFit: () => onFit(index) });
        onResult(index, await runAsync(fits, signal));
      }
      if (others.length === 0) return;
      await threadExecutor(threads).run({
        ...search,
        tasks: others.map((index) => tasks[index]),
        onResult: (k, outcomes) => onResult(others[k], outcomes),
        onFit: (k) => onFit(others[k]),
      });
    },
  };
}
