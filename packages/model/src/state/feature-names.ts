import { type Feature, FeatureMap } from "@svm/features";
import { SvmError } from "@svm/linalg";
import type { DecisionState } from "./state.js";

const MAX_NAMES = 2 ** 23;

/** A column as the first step gives it, or as the user did. */
export function encodedFeature({ steps, zeroBased }: DecisionState, column: number): Feature {
  const name = (): string => `feature ${column + (zeroBased ? 0 : 1)}`;
  return steps[0]?.featureAt?.(column) ?? { name: name(), type: "number", centre: 0, spread: 1 };
}

/** A name for each column that reaches the kernel. */
export function featureNamesOf(state: DecisionState): string[] {
  const { columns, steps } = state;
  if (columns > MAX_NAMES)
    throw new SvmError(
      "TOO_LARGE",
      `The model has ${columns} features, and at most ${MAX_NAMES} can be listed. Use featuresOf(model).at(column).`,
    );
  const isMapped = steps.some((step) => step instanceof FeatureMap);
  return Array.from({ length: columns }, (_, k) => (isMapped ? `component ${k + 1}` : encodedFeature(state, k).name));
}
