import { type FittedModel, internalsOf } from "./fitted-model.js";

/** How many support vectors a model has, or `null` if it keeps only its weights. */
export function supportCount(model: FittedModel): number | null {
  const { state } = internalsOf(model);
  return "supportIndices" in state ? state.supportIndices.length : null;
}
