// The entry for apps that only run a model. It brings no solver and no worker code.

import { plainVectors, wasmVectors } from "@svm/kernels/internal";
import { readModel } from "./formats/load.js";
import type { LoadOptions } from "./formats/load-threaded.js";
import { BareClassifier } from "./models/bare-classifier.js";
import { OneClassModel } from "./models/one-class.js";
import { Regressor } from "./models/regressor.js";
import { chooseKernels } from "./runtime/backends.js";

/**
 * Checks and opens what `JSON.stringify(model)` wrote, as text or parsed. The model predicts on the calling thread, and a
 * classifier lacks `explain`.
 */
export function loadModel<
  Loaded extends BareClassifier | Regressor | OneClassModel = BareClassifier | Regressor | OneClassModel,
>(saved: string | object, options?: Pick<LoadOptions, "kernel" | "backend">): Loaded {
  const state = readModel(saved, options?.kernel);
  const runtime = {
    kernels: chooseKernels({ wasm: wasmVectors, plain: plainVectors }, options?.backend),
    pool: undefined,
  };
  const alone = (): typeof runtime => runtime;
  if (state.kind === "classifier") return new BareClassifier(state, alone) as Loaded;
  return (state.kind === "regressor" ? new Regressor(state, alone) : new OneClassModel(state, alone)) as Loaded;
}
