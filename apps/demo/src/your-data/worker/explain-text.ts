// Which words decided a prediction. Each is taken out in turn, which works for any estimator, and for features that are
// parts of words or pairs of them.

import { type Label, type Model, type Rows, SvmError } from "@svm/core";
import type { TextPrediction } from "../messages.js";

const SHOWN_WORDS = 8;
/** The text is predicted once for each word, at every keystroke. */
const MOST_WORDS = 200;

/** The model's other columns count as missing. */
export function explainText(model: Model, column: string, text: string): TextPrediction {
  const pieces = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)];
  const words = [...new Set(pieces.filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment.toLowerCase()))];
  if (words.length > MOST_WORDS)
    throw new SvmError(
      "TOO_LARGE",
      `This box explains at most ${MOST_WORDS} different words. Predict longer texts from a file.`,
    );
  const without = (word: string): string =>
    pieces.map(({ segment }) => (segment.toLowerCase() === word ? "" : segment)).join("");
  const blank = Object.fromEntries((model.table ?? []).map(({ name }) => [name, null]));
  const rows = [text, ...words.map(without)].map((each) => ({ ...blank, [column]: each }));
  const [prediction] = model.predict(rows.slice(0, 1));
  const [whole, ...rest] = scoresFor(model, rows, prediction);
  const effects = words.map((word, k) => ({ word, effect: whole - rest[k] })).filter(({ effect }) => effect !== 0);
  return { prediction, words: effects.sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect)).slice(0, SHOWN_WORDS) };
}

/** Higher where the model is surer of `label`. Of a regression, the prediction. */
function scoresFor(model: Model, rows: Rows, label: Label): number[] {
  if (model.kind === "regressor") return model.predict(rows);
  const classes: readonly Label[] = model.kind === "classifier" ? model.classes : [-1, 1];
  const own = classes.indexOf(label);
  if (model.kind === "one-class" || classes.length === 2)
    return Array.from(model.decisionFunction(rows), (f) => (own === 1 ? f : -f));
  const isAgainstRest = model.machines[0].classes[0] === false;
  if (isAgainstRest) return Array.from(model.machines[own].decisionFunction(rows));
  // Votes seldom change with one word, so this is the class's mean decision against each of the others.
  const signs = classes.flatMap((_, first) =>
    classes.slice(first + 1).map((later) => Number(later === label) - Number(first === own)),
  );
  return model
    .pairwiseDecisions(rows)
    .map((row) => row.reduce((total, f, pair) => total + signs[pair] * f, 0) / (classes.length - 1));
}
