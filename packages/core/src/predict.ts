// The entry for apps that only run a model. It brings no solver and no worker code.

import { readModel } from "./formats/load.js";
import { createModel, type Model } from "./models/model.js";

/** Checks and opens what `JSON.stringify(model)` wrote, as text or parsed. The model predicts on the calling thread. */
export function loadModel<Loaded extends Model = Model>(saved: string | object): Loaded {
  return createModel(readModel(saved), () => undefined) as Loaded;
}
