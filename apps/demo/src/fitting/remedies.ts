// The library's remedies name its options. Here they name the playground's controls.

import { type Diagnostic, formatMessage, type Model, type Remedy } from "@svm/core";
import { figure } from "../format.js";
import { RANGES } from "../scene/scene.js";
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

/** A ν-SVC whose equivalent C is above the playground's largest has next to no margin. */
function vanishedMarginOf(model: Model, { estimator, nu }: Settings): Diagnostic | undefined {
  if (estimator !== "NuSVC" || model.kind !== "classifier") return undefined;
  const C = Math.max(...Array.from(model.state.machines, (machine) => machine.C));
  if (C <= RANGES.C[1]) return undefined;
  const message = `At ν = ${nu} these classes leave almost no margin. That is C-SVC with C = ${figure(C)}, which overfits and is slow to solve.`;
  return { message, remedies: [{ advice: "Allow more margin errors", option: "nu" }] };
}

export function warningsOf(model: Model, settings: Settings): string[] {
  const bySolver: Remedy[] =
    settings.solver === "smo"
      ? [{ advice: "Let the active set finish where SMO stalls", option: "solver", value: "auto" }]
      : [];
  const warnings = model.report.warnings.map(
    (warning): Diagnostic =>
      warning.code === "NOT_CONVERGED" ? { ...warning, remedies: [...bySolver, ...(warning.remedies ?? [])] } : warning,
  );
  return [...warnings, vanishedMarginOf(model, settings)]
    .filter((warning) => warning !== undefined)
    .map((warning) => withControls(warning, settings));
}
