import type { Warning } from "@svm/linalg";
import { isList } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { checkModel, pause, withState, withWarnings } from "@svm/model/internal";
import { runSteps } from "@svm/qp/internal";
import type { FitRequest, FitResult } from "../calibration/calibrate.js";
import { fitAndCalibrate } from "../calibration/calibrate.js";
import type { Learner } from "../calibration/learner.js";
import type { GpuSession } from "../runtime/gpu.js";
import { gpuNotUsed } from "../runtime/gpu.js";
import { runAsync } from "../runtime/run-async.js";
import type { FitRuntime } from "../runtime/runtime.js";
import { fitRuntime } from "../runtime/runtime.js";
import { withWorker } from "../runtime/with-worker.js";
import type { FitOptions } from "../training/options.js";
import type { Progress } from "../training/progress.js";
import { type PackedModel, packModel, packRows, unpackModel } from "./packing.js";
import type { Described } from "./recipe.js";
import { holdsFunction, type Recipe, recipeOf } from "./recipe.js";

/** A fit as a worker is sent it. */
export interface FitCall extends Omit<FitRequest, "options"> {
  readonly kind: "fit";
  readonly recipe: Recipe;
  readonly options: Pick<FitOptions, "sampleWeight" | "zeroBased"> & { readonly warmStart?: PackedModel };
  readonly reports: boolean;
}

/** A worker's answer to that. */
export interface PackedFit extends Omit<FitResult, "model"> {
  readonly model: PackedModel;
}

const RAN_HERE: Warning = {
  code: "NO_WORKER",
  message:
    "The fit ran on the calling thread and held up its event loop: a function kernel cannot go to a worker, " +
    "and a content security policy must allow blob: workers.",
};

/** Drives a fit on the GPU if that can serve it, and otherwise on a worker. */
export async function fitElsewhere(
  estimator: Learner & Described,
  request: FitRequest,
  signal: AbortSignal | undefined,
  session: GpuSession | undefined,
): Promise<FitResult> {
  const runtime = fitRuntime(estimator.options, session);
  if (runtime.gpu) return runAsync(fitAndCalibrate(estimator, request, runtime), signal);
  const result = await fitOnWorker(estimator, request, signal, runtime);
  const notUsed = session && gpuNotUsed(estimator.options);
  return notUsed ? warned(result, notUsed) : result;
}

function warned({ model, outOfFold }: FitResult, warning: Warning): FitResult {
  return { model: withState(model, { report: withWarnings(model.report, [warning]) }), outOfFold };
}

async function fitOnWorker(
  estimator: Learner & Described,
  request: FitRequest,
  signal: AbortSignal | undefined,
  runtime: FitRuntime,
): Promise<FitResult> {
  signal?.throwIfAborted();
  const { onProgress, warmStart, zeroBased, sampleWeight } = request.options;
  const recipe = recipeOf(estimator);
  const X = packRows(recipe, request.X);
  // A copy of a proxied array can be sent. What is no list at all gets its refusal from the fit.
  const copyOf = <Value>(list: unknown): Value => (isList(list) ? Array.from(list) : null) as Value;
  const y = copyOf<Label[]>(request.y)?.map((label) => (isList(label) ? copyOf<Label>(label) : label));

  const fitHere = async (): Promise<FitResult> => {
    await pause(signal);
    const watch = (progress: Progress): void => {
      onProgress?.(progress);
      signal?.throwIfAborted();
    };
    const options = { ...request.options, onProgress: watch };
    return warned(runSteps(fitAndCalibrate(estimator, { ...request, X, y, options }, runtime)), RAN_HERE);
  };
  const hasFunction = holdsFunction(recipe) || y?.some((label) => ["function", "symbol"].includes(typeof label));
  if (hasFunction || warmStart?.kernel?.type === "function") return fitHere();
  const options = {
    zeroBased,
    sampleWeight: sampleWeight && copyOf<number[]>(sampleWeight),
    warmStart: warmStart && packModel(checkModel(warmStart, "warmStart")),
  };
  return withWorker<FitCall, FitResult>(estimator.options.threads, signal, async (worker) => {
    if (!worker) return fitHere();
    const call: FitCall = { ...request, kind: "fit", recipe, X, y, options, reports: onProgress !== undefined };
    const { model, outOfFold } = await worker.call<PackedFit, Progress>(call, onProgress);
    return { model: unpackModel(model, runtime.cpu), outOfFold };
  });
}
