// A worker's side of the calls that get an answer.

import { build } from "../estimators/build.js";
import type { FitCall } from "../estimators/fit-async.js";
import { packModel, unpackModel } from "../estimators/packing.js";
import { packError, type WorkerReply } from "../runtime/messages.js";
import { runtimeSource } from "../runtime/runtime.js";
import { runTask, type SearchData, type TaskCall } from "../selection/task.js";
import type { RunOptions } from "../training/options.js";
import type { Progress } from "../training/progress.js";

export type Task = FitCall | TaskCall | { readonly kind: "ping" };

/** Some fits report thousands of times a second, which would flood the caller's event loop. */
const REPORT_SECONDS = 0.02;

/** A fit on fewer rows is over in about the time that a worker takes to start. */
const ROWS_WORTH_SHARING = 2000;

let searchData: SearchData | undefined;

function resultOf(call: Task, report: (progress: unknown) => void): unknown {
  if (call.kind === "ping") return true;
  if (call.kind === "task") {
    searchData = call.data ?? searchData;
    return runTask(searchData as SearchData, call.task, call.threads, () => report(null));
  }
  let reportedAt = -Infinity;
  const onProgress = (progress: Progress): void => {
    if (progress.fraction < 1 && progress.seconds - reportedAt < REPORT_SECONDS) return;
    reportedAt = progress.seconds;
    report(progress);
  };
  const { recipe, rows, y, options, reports } = call;
  const warmStart = options.warmStart && unpackModel(options.warmStart, runtimeSource({}));
  return packModel(build(recipe).fit(rows, y, { ...options, warmStart, onProgress: reports ? onProgress : undefined }));
}

/** The threads that a call is worth having ready. `undefined` is all the cores. */
export function threadsFor(call: Task): number | undefined {
  if (call.kind !== "fit") return call.kind === "task" ? call.threads : 1;
  const count = "rows" in call.rows ? call.rows.rows : call.rows.length;
  return count < ROWS_WORTH_SHARING ? 1 : (call.recipe.at(-1)?.options as RunOptions | undefined)?.threads;
}

export function answer(call: Task, reply: (reply: WorkerReply) => void): void {
  try {
    reply({ kind: "result", result: resultOf(call, (progress) => reply({ kind: "progress", progress })) });
  } catch (error) {
    reply({ kind: "error", error: packError(error) });
  }
}
