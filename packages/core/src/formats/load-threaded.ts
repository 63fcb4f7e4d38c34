import { COUNT, checkOptions } from "@svm/linalg/internal";
import { createModel, type Model } from "../models/model.js";
import { poolOf } from "../parallel/pool.js";
import { readModel } from "./load.js";

export interface LoadOptions {
  /** For large predictions. The cores available, unless given. */
  readonly threads?: number;
}

/** Checks and opens what `JSON.stringify(model)` wrote, as text or parsed. */
export function loadModel<Loaded extends Model = Model>(saved: string | object, options: LoadOptions = {}): Loaded {
  const { threads } = checkOptions("loadModel", options, { threads: COUNT });
  return createModel(readModel(saved), () => poolOf(threads)) as Loaded;
}
