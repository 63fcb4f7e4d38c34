// A worker's side of the calls that get an answer.

import { runSteps } from "@svm/qp/internal";
import { fitAndCalibrate } from "../calibration/calibrate.js";
import { build } from "../estimators/build.js";
import type { FitCall, PackedFit } from "../estimators/fit-async.js";
import { packModel, unpackModel } from "../estimators/packing.js";
import { rowCount } from "../folds/rows.js";
import { packError, type WorkerReply } from "../runtime/messages.js";
import { fitRuntime } from "../runtime/runtime.js";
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
  const estimator = build(call.recipe);
  const runtime = fitRuntime(estimator.options);
  const warmStart = call.options.warmStart && unpackModel(call.options.warmStart, runtime.cpu);
  const options = { ...call.options, warmStart, onProgress: call.reports ? onProgress : undefined };
  const { model, outOfFold } = runSteps(fitAndCalibrate(estimator, { ...call, options }, runtime));
  return { model: packModel(model), outOfFold } satisfies PackedFit;
}

/** The threads that a call is worth having ready. `undefined` is all the cores. */
export function threadsFor(call: Task): number | undefined {
  if (call.kind !== "fit") return call.kind === "task" ? call.threads : 1;
  return rowCount(call.X) < ROWS_WORTH_SHARING ? 1 : (call.recipe.at(-1)?.options as RunOptions | undefined)?.threads;
}

export function answer(call: Task, reply: (reply: WorkerReply) => void): void {
  try {
    reply({ kind: "result", result: resultOf(call, (progress) => reply({ kind: "progress", progress })) });
  } catch (error) {
    reply({ kind: "error", error: packError(error) });
  }
}
