// The entry for apps that only run a model. It brings no solver and no worker code.

import { checkOptions, FUNCTION } from "@svm/linalg/internal";
import { readModel } from "./formats/load.js";
import type { LoadOptions } from "./formats/load-threaded.js";
import { createModel, type Model } from "./models/model.js";

/** Checks and opens what `JSON.stringify(model)` wrote, as text or parsed. The model predicts on the calling thread. */
export function loadModel<Loaded extends Model = Model>(
  saved: string | object,
  options: Pick<LoadOptions, "kernel"> = {},
): Loaded {
  const { kernel } = checkOptions("loadModel", options, { kernel: FUNCTION });
  return createModel(readModel(saved, kernel), () => undefined) as Loaded;
}
