// The library's remedies name its options. Here they name the controls of "Your data".

import { type Diagnostic, formatMessage, type Remedy } from "@svm/core";
import { CHOICES, controlsOf, LABELS, type ModelSettings, SHUFFLED } from "../settings.js";

function choice(name: keyof typeof CHOICES, value: Remedy["value"]): string {
  const text = new Map<string, string>(Object.entries(CHOICES[name])).get(`${value}`);
  return `“${LABELS[name]}”${text === undefined ? "" : `: ${text}`}`;
}

/** A remedy that the page has no control for is left out. Without `settings`, the message is about work that has no controls. */
export function withControls(diagnostic: Diagnostic, settings: Pick<ModelSettings, "estimator"> | undefined): string {
  if (!settings) return formatMessage(diagnostic, () => undefined);
  const shown = controlsOf(settings.estimator);
  return formatMessage(diagnostic, (option, value) => {
    switch (option) {
      case "separator":
      case "decimal":
      case "dateOrder":
      case "header":
      case "quotes":
      case "estimator":
      case "types":
        return choice(option, value);
      case "missing":
      case "notMissing":
      case "sheet":
      case "skipLines":
      case "encoding":
      case "target":
        return `“${LABELS[option]}”${value === undefined ? "" : `: ${value}`}`;
      case "orderBy":
        return `“${LABELS.time}”: ${value === false ? SHUFFLED : value}`;
      case "metric":
        return shown.balanced && `${value}` in CHOICES.metric ? choice(option, value) : undefined;
      case "ignore":
        return choice("types", "ignore");
      case "text":
        return choice("types", "category");
      case "numbers":
        return choice("types", "number");
      case "SVC":
      case "LinearSVC":
      case "OneClassSVM":
        return choice("estimator", option);
      case "kernel":
      case "C":
      case "nu":
        return shown[option] ? `“${LABELS[option]}”` : undefined;
      case "classWeight":
        return value === "balanced" ? `“${LABELS.balanced}”` : undefined;
      case "StandardScaler":
        return `“${LABELS.scale}”`;
      case "search":
        return `“${LABELS.tune}”`;
      default:
        return undefined;
    }
  });
}
