// A worker's side of the calls that get an answer.

import { build } from "../estimators/build.js";
import { runTask, type SearchData } from "../selection/task.js";
import type { RunOptions } from "../training/options.js";
import type { Progress } from "../training/progress.js";
import type { Call, WorkerReply } from "./messages.js";
import { packError, packModel, unpackModel } from "./packing.js";

/** Some fits report thousands of times a second, which would flood the caller's event loop. */
const REPORT_SECONDS = 0.02;

/** A fit on fewer rows is over in about the time that a worker takes to start. */
const ROWS_WORTH_SHARING = 2000;

let searchData: SearchData | undefined;

function resultOf(call: Call, report: (progress: unknown) => void): unknown {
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
  const warmStart = options.warmStart && unpackModel(options.warmStart, () => undefined);
  return packModel(build(recipe).fit(rows, y, { ...options, warmStart, onProgress: reports ? onProgress : undefined }));
}

/** The threads that a call is worth having ready. `undefined` is all the cores. */
export function threadsFor(call: Call): number | undefined {
  if (call.kind !== "fit") return call.kind === "task" ? call.threads : 1;
  const count = "rows" in call.rows ? call.rows.rows : call.rows.length;
  return count < ROWS_WORTH_SHARING ? 1 : (call.recipe.at(-1)?.options as RunOptions | undefined)?.threads;
}

export function answer(call: Call, reply: (reply: WorkerReply) => void): void {
  try {
    reply({ kind: "result", result: resultOf(call, (progress) => reply({ kind: "progress", progress })) });
  } catch (error) {
    reply({ kind: "error", error: packError(error) });
  }
}
