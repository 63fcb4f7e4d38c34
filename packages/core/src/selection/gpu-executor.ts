// A search on a GPU. Every fold keeps all the rows, and gives the held-out ones weight 0. So the rows are uploaded once,
// or once for each fold where a pipeline's steps are fitted to it, and the held-out rows are decided where they lie.

import { type Matrix, toMatrix } from "@svm/linalg";
import type { buildParts } from "../estimators/build.js";
import { fitSteps, joinSteps } from "../estimators/stages.js";
import type { GpuSession } from "../runtime/gpu.js";
import { availableThreads } from "../runtime/host.js";
import { runAsync } from "../runtime/run-async.js";
import { gpuNotUsed } from "../training/gpu.js";
import { type Executor, threadExecutor } from "./executor.js";
import { rowsOfFold } from "./listed-folds.js";
import { fitTask, type SearchData, type SearchTask, type StagedFold } from "./task.js";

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
        const key = JSON.stringify([task.fold, task.recipe.slice(0, -1)]);
        const stage = (parts: ReturnType<typeof buildParts>): StagedFold => {
          if (last?.key !== key) last = { key, fold: stageFold(data, task, parts, session) };
          return last.fold;
        };
        onResult(
          index,
          await runAsync(
            fitTask(data, task, threads, stage, () => onFit(index)),
            signal,
          ),
        );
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

function stageFold(
  { rows, y, weights, ...folds }: SearchData,
  { fold }: SearchTask,
  { transformers, estimator }: ReturnType<typeof buildParts>,
  session: GpuSession,
): StagedFold {
  const { train, test } = rowsOfFold(folds, fold);
  const sampleWeight = new Float64Array(y.length);
  for (const row of train) sampleWeight[row] = weights[row];
  const staged = fitSteps(transformers, estimator, { rows, y, sampleWeight });
  const heldOut = toMatrix(staged.rows as Matrix).selectRows(test);
  return {
    staged,
    heldOut: (fitted) => ({ model: joinSteps({ ...staged, steps: [] }, fitted), rows: heldOut }),
    onGpu: { session, places: Int32Array.from(test) },
  };
}
