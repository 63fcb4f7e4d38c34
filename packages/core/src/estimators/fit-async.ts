import { checkOptions, isList } from "@svm/linalg";
import { withState } from "../models/fitted-model.js";
import type { Rows } from "../models/input.js";
import type { Model } from "../models/model.js";
import { type Warning, withWarnings } from "../models/report.js";
import type { Label } from "../multiclass/labels.js";
import { GPU, type GpuSession, withGpu } from "../runtime/gpu.js";
import { pause, runAsync, SIGNAL } from "../runtime/run-async.js";
import { runtimeSource } from "../runtime/runtime.js";
import { withWorker } from "../runtime/with-worker.js";
import { gpuNotUsed } from "../training/gpu.js";
import type { FitOptions } from "../training/options.js";
import type { Progress } from "../training/progress.js";
import type { Estimator } from "./estimator.js";
import { fitWith } from "./fit-with.js";
import { type AsyncFitOptions, FIT_RULES, optionsAmong } from "./options.js";
import { type PackedModel, packModel, packRows, unpackModel } from "./packing.js";
import { holdsFunction, type Recipe, recipeOf } from "./recipe.js";

/** A fit as a worker is sent it. */
export interface FitCall {
  readonly kind: "fit";
  readonly recipe: Recipe;
  readonly rows: Rows;
  readonly y: readonly Label[];
  readonly options: Pick<FitOptions, "sampleWeight" | "zeroBased"> & { readonly warmStart?: PackedModel };
  readonly reports: boolean;
}

const RAN_HERE: Warning = {
  code: "NO_WORKER",
  message:
    "The fit ran on the calling thread and held up its event loop: a function kernel cannot go to a worker, " +
    "and a content security policy must allow blob: workers.",
};

export async function fitAsync(
  estimator: Estimator,
  X: Rows,
  y: unknown,
  given: AsyncFitOptions | undefined,
): Promise<Model> {
  const rules = { ...FIT_RULES, signal: SIGNAL, gpu: GPU };
  const { gpu, ...options } = checkOptions<AsyncFitOptions>("fitAsync", optionsAmong(y, given), rules);
  return withGpu(gpu, options.signal, (session) => fitInSession(estimator, X, y, options, session));
}

/** `fitAsync` with checked options, as one of several uses of a GPU. */
export async function fitInSession(
  estimator: Estimator,
  X: Rows,
  y: unknown,
  given: Omit<AsyncFitOptions, "gpu">,
  session: GpuSession | undefined,
): Promise<Model> {
  if (!session) return fitOnWorker(estimator, X, y, given);
  const notUsed = gpuNotUsed(estimator.options);
  if (notUsed) return warned(await fitOnWorker(estimator, X, y, given), notUsed);
  const { signal, ...options } = given;
  return runAsync(fitWith(session, estimator, X, y as ArrayLike<Label>, options), signal);
}

function warned(model: Model, warning: Warning): Model {
  return withState(model, { report: withWarnings(model.report, [warning]) });
}

async function fitOnWorker(
  estimator: Estimator,
  X: Rows,
  y: unknown,
  { signal, onProgress, ...options }: Omit<AsyncFitOptions, "gpu">,
): Promise<Model> {
  signal?.throwIfAborted();
  const recipe = recipeOf(estimator);
  const rows = packRows(recipe, X);
  // A copy of a proxied array can be sent. What is no list at all gets its refusal from the fit.
  const copyOf = <Value>(list: unknown): Value => (isList(list) ? Array.from(list) : null) as Value;
  const labels = copyOf<Label[]>(y)?.map((label) => (isList(label) ? copyOf<Label>(label) : label));
  const sampleWeight = options.sampleWeight && copyOf<number[]>(options.sampleWeight);

  const fitHere = async (): Promise<Model> => {
    await pause(signal);
    const watch = (progress: Progress): void => {
      onProgress?.(progress);
      signal?.throwIfAborted();
    };
    return warned(estimator.fit(rows, labels, { ...options, onProgress: watch }), RAN_HERE);
  };
  const hasFunction = holdsFunction(recipe) || labels?.some((label) => ["function", "symbol"].includes(typeof label));
  if (hasFunction || options.warmStart?.kernel?.type === "function") return fitHere();
  const warmStart = options.warmStart && packModel(options.warmStart, "warmStart");
  const sent = { zeroBased: options.zeroBased, sampleWeight, warmStart };
  return withWorker<FitCall, Model>(estimator.options.threads, signal, async (worker) => {
    if (!worker) return fitHere();
    const call = { kind: "fit", recipe, rows, y: labels, options: sent, reports: onProgress !== undefined } as const;
    return unpackModel(await worker.call<PackedModel, Progress>(call, onProgress), runtimeSource(estimator.options));
  });
}
