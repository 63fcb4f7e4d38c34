import { COUNT, checkOptions, FUNCTION } from "@svm/linalg";
import type { KernelFunction } from "../models/custom-kernel.js";
import { type AnyModel, createModel, type Model } from "../models/model.js";
import { BACKEND, type BackendOption } from "../runtime/backends.js";
import { runtimeSource } from "../runtime/runtime.js";
import { readModel } from "./load.js";

/** For `loadModel`. */
export interface LoadOptions {
  /** For a model that was fitted with a function kernel: that function. */
  readonly kernel?: KernelFunction;
  /** For large predictions. The cores available, unless given. */
  readonly threads?: number;
  /** What computes predictions. "auto" (the default) is the fastest that is there. A saved model is tied to none. */
  readonly backend?: BackendOption;
}

/** Checks and opens what `toBytes(model)` wrote, or what `JSON.stringify(model)` wrote, as text, as bytes or parsed. */
export function loadModel<Loaded extends AnyModel = Model>(saved: string | object, options: LoadOptions = {}): Loaded {
  const { kernel, ...where } = checkOptions("loadModel", options, {
    kernel: FUNCTION,
    threads: COUNT,
    backend: BACKEND,
  });
  return createModel(readModel(saved, kernel), runtimeSource(where)) as Loaded;
}
