// The library's remedies name its options. Here they name the playground's controls.

import { type Diagnostic, formatMessage } from "@svm/core";
import { ESTIMATORS, LABELS, optionsOf, type Settings, SOLVERS } from "../scene/settings.js";

/** A remedy whose control is not on show for this estimator is left out. */
export function withControls(diagnostic: Diagnostic, settings: Settings): string {
  const options = optionsOf(settings);
  return formatMessage(diagnostic, (option, value) => {
    if (Object.hasOwn(ESTIMATORS, option))
      return `“${LABELS.estimator}”: ${ESTIMATORS[option as keyof typeof ESTIMATORS]}`;
    if (!Object.hasOwn(options, option)) return undefined;
    if (option === "C" && options.C === Infinity) return `turn off “${LABELS.hard}”`;
    const label = `“${LABELS[option as keyof typeof options]}”`;
    return option === "solver" && value === "auto" ? `${label}: ${SOLVERS.auto}` : label;
  });
}
