// Which columns and words decided a prediction.

import { type AnyModel, type Label, type Rows, SvmError } from "@svm/core";
import { figure } from "../../format.js";
import type { Explanation, TextPrediction } from "../messages.js";
import type { NewRows } from "./new-rows.js";
import { cellText } from "./read-file.js";

const SHOWN_PARTS = 10;
/** The text is explained again at every keystroke. */
const MOST_CHARACTERS = 2000;

/** A column is shown with its cell. */
export function explainNewRow(model: AnyModel, { X, found }: NewRows, row: number): Explanation {
  if (!Array.isArray(X)) return explainRow(model, X.selectRows([row]), (name) => name);
  return explainRow(model, [X[row]], (name) => {
    const column = found.get(name);
    return column === undefined ? name : `${name} = ${cellText(X[row][column] ?? "no value")}`;
  });
}

/** `X` is one row. `rename` gives the name to show for a contribution, or `undefined` to leave it out. */
function explainRow(model: AnyModel, X: Rows, rename: (name: string) => string | undefined): Explanation {
  const [prediction] = model.predict(X);
  const label = "predictTop" in model ? model.predictTop(X, 1)[0][0].label : undefined;
  const [contributions] = model.contributions(X, { by: model.table ? "word" : "feature", label });
  const parts = Object.entries(contributions).flatMap(([given, value]) => {
    const name = rename(given);
    return name === undefined || value === 0 ? [] : [{ name, value }];
  });
  parts.sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
  return {
    prediction: model.kind === "regressor" ? figure(Number(prediction)) : [prediction].flat().join(", ") || "no label",
    subject: subjectOf(model, label),
    parts: parts.slice(0, SHOWN_PARTS),
    others: Math.max(parts.length - SHOWN_PARTS, 0),
  };
}

function subjectOf({ kind }: AnyModel, label: Label | undefined): string {
  if (kind === "regressor") return "the prediction";
  return label === undefined ? "the score for a normal row" : `the score for “${label}”`;
}

/** The model's other columns count as missing. */
export function explainText(model: AnyModel, column: string, text: string): TextPrediction {
  if (text.length > MOST_CHARACTERS)
    throw new SvmError(
      "TOO_LARGE",
      `This box explains at most ${MOST_CHARACTERS} characters. Predict longer texts from a file.`,
    );
  const blank = Object.fromEntries((model.table ?? []).map(({ name }) => [name, null]));
  const X = [{ ...blank, [column]: text }];
  const prefix = `${column}: `;
  const flags = model.checkRows(X).filter((flag) => flag.column === column);
  return {
    ...explainRow(model, X, (name) => (name.startsWith(prefix) ? name.slice(prefix.length) : undefined)),
    flags: flags.map(({ message }) => message),
  };
}
