// The entry for apps that only run a model. It brings no solver and no worker code.

import { plainVectors, wasmVectors } from "@svm/kernels/internal";
import { readModel } from "./formats/load.js";
import type { LoadOptions } from "./formats/load-threaded.js";
import { BareClassifier } from "./models/bare-classifier.js";
import { BareMultiLabelModel } from "./models/bare-multi-label.js";
import { BareOneClassModel } from "./models/bare-one-class.js";
import { BareRegressor } from "./models/bare-regressor.js";
import { chooseKernels } from "./runtime/backends.js";

export type { BareMultiLabelModel as MultiLabelModel };

/**
 * Checks and opens what `toBytes(model)` wrote, or what `JSON.stringify(model)` wrote, as text, as bytes or parsed. The
 * model predicts on the calling thread, and lacks `explain`, `contributions` and `withThreshold`.
 */
export function loadModel<
  Loaded extends BareClassifier | BareRegressor | BareOneClassModel | BareMultiLabelModel =
    | BareClassifier
    | BareRegressor
    | BareOneClassModel,
>(saved: string | object, options?: Pick<LoadOptions, "kernel" | "backend">): Loaded {
  const state = readModel(saved, options?.kernel);
  const runtime = {
    kernels: chooseKernels({ wasm: wasmVectors, plain: plainVectors }, options?.backend),
    pool: undefined,
  };
  const alone = (): typeof runtime => runtime;
  if (state.kind === "multi-label") return new BareMultiLabelModel(state, alone) as Loaded;
  if (state.kind === "classifier") return new BareClassifier(state, alone) as Loaded;
  return (state.kind === "regressor" ? new BareRegressor(state, alone) : new BareOneClassModel(state, alone)) as Loaded;
}
