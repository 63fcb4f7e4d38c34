import { COUNT, checkOptions, FUNCTION } from "@svm/linalg";
import type { KernelFunction } from "../models/custom-kernel.js";
import { createModel, type Model } from "../models/model.js";
import { poolOf } from "../parallel/pool.js";
import { readModel } from "./load.js";

/** For `loadModel`. */
export interface LoadOptions {
  /** For a model that was fitted with a function kernel: that function. */
  readonly kernel?: KernelFunction;
  /** For large predictions. The cores available, unless given. */
  readonly threads?: number;
}

/** Checks and opens what `JSON.stringify(model)` wrote, as text or parsed. */
export function loadModel<Loaded extends Model = Model>(saved: string | object, options: LoadOptions = {}): Loaded {
  const { kernel, threads } = checkOptions("loadModel", options, { kernel: FUNCTION, threads: COUNT });
  return createModel(readModel(saved, kernel), () => poolOf(threads)) as Loaded;
}
