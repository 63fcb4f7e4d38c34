// The library's remedies name its options. Here they name the controls of "Your data".

import { type Diagnostic, formatMessage, type Remedy } from "@svm/core";
import { CHOICES, controlsOf, LABELS, type ModelSettings } from "./settings.js";

function choice(name: keyof typeof CHOICES, value: Remedy["value"]): string {
  const text = new Map<string, string>(Object.entries(CHOICES[name])).get(`${value}`);
  return `“${LABELS[name]}”${text === undefined ? "" : `: ${text}`}`;
}

/** A remedy that the page has no control for is left out. */
export function withControls(diagnostic: Diagnostic, { estimator }: Pick<ModelSettings, "estimator">): string {
  const shown = controlsOf(estimator);
  return formatMessage(diagnostic, (option, value) => {
    switch (option) {
      case "separator":
      case "decimal":
      case "dateOrder":
      case "header":
      case "estimator":
      case "types":
        return choice(option, value);
      case "missing":
      case "notMissing":
      case "skipLines":
      case "encoding":
      case "target":
        return `“${LABELS[option]}”${value === undefined ? "" : `: ${value}`}`;
      case "ignore":
        return choice("types", "ignore");
      case "text":
        return choice("types", "category");
      case "numbers":
        return choice("types", "number");
      case "SVC":
      case "LinearSVC":
        return choice("estimator", option);
      case "kernel":
      case "C":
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
