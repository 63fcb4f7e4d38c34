import { checkOptions } from "@svm/linalg";
import { GPU, type Gpu, withGpu } from "../runtime/gpu.js";
import { pause, SIGNAL } from "../runtime/run-async.js";
import type { FittedModel } from "./fitted-model.js";
import { decidedModel } from "./gpu-decisions.js";
import type { Rows } from "./input.js";

/** For `predictAsync` and `withDecisions`. */
export interface AsyncPredictOptions {
  /** From `openGpu` of `@svm/gpu`. Without it, the calling thread does the work. */
  readonly gpu?: Gpu;
  /** Ends the work on the GPU. The call then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/**
 * Works out the model's decisions for `X` on the GPU, and lends `use` a copy of the model that has them ready. So any
 * method or function that is given that copy and the same `X` gets its answer from the GPU.
 */
export async function withDecisions<Fitted extends FittedModel, Result>(
  model: Fitted,
  X: Rows,
  options: AsyncPredictOptions,
  use: (model: Fitted) => Result,
): Promise<Result> {
  const { gpu, signal } = checkOptions("A prediction", options, { gpu: GPU, signal: SIGNAL });
  await pause(signal);
  return withGpu(gpu, signal, async (session) => use(session ? await decidedModel(model, X, session) : model));
}
