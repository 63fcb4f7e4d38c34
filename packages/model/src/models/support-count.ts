import type { FittedModel } from "./fitted-model.js";
import { checkModel } from "./fitted-model.js";

/** How many support vectors a model has, or `null` if it keeps only its weights. */
export function supportCount(model: FittedModel): number | null {
  const { form, hasRows, supportIndices } = checkModel(model).state;
  return form !== "linear" || hasRows ? supportIndices.length : null;
}
