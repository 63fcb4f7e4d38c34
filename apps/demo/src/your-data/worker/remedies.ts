// The library's remedies name its options. Here they name the controls of "Your data".

import { type Diagnostic, formatMessage, type Remedy } from "@svm/core";
import { describe } from "@svm/linalg";
import { CHOICES, controlsOf, LABELS, type ModelSettings, SHUFFLED, UNGROUPED } from "../settings.js";

function choice(name: keyof typeof CHOICES, value: Remedy["value"]): string {
  const text = new Map<string, string>(Object.entries(CHOICES[name])).get(`${value}`);
  return `“${LABELS[name]}”${text === undefined ? "" : `: ${text}`}`;
}

/** The library names an option as a program does, and a cell by its place in `X`. */
function inPageTerms(diagnostic: Diagnostic): Diagnostic {
  const { option, problem, row, line, column } = diagnostic;
  if (problem === undefined) return diagnostic;
  if (option !== undefined && option in LABELS)
    return { ...diagnostic, finding: `“${LABELS[option as keyof typeof LABELS]}” ${problem}.` };
  if (row === undefined || column === undefined) return diagnostic;
  return { ...diagnostic, finding: `${placeOf(row, line)}, column ${describe(column)}: ${problem}.` };
}

/** A file that is not text has no lines. The page numbers its rows from 1. */
export function placeOf(row: number, line: number | undefined): string {
  return line === undefined ? `row ${row + 1}` : `line ${line}`;
}

/** A remedy that the page has no control for is left out. Without `settings`, the message is about work that has no controls. */
export function withControls(given: Diagnostic, settings: Pick<ModelSettings, "estimator"> | undefined): string {
  const diagnostic = inPageTerms(given);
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
      case "group":
        return `“${LABELS.group}”${value === false ? `: ${UNGROUPED}` : ""}`;
      case "budget":
      case "minAccuracy":
        return `“${LABELS[option]}”`;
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
