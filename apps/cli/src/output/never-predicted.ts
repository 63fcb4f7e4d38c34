import type { Model, Warning } from "@svm/core";
import type { Evaluation } from "./evaluation.js";
import { percent } from "./terminal.js";

/** Fewer rows of a class may all be missed by chance. */
const LEAST_ROWS = 5;

/** A high accuracy can hide that a class is given up. */
export function neverPredicted(model: Model, evaluation: Evaluation | undefined): Warning[] {
  if (model.kind !== "classifier" || !evaluation || !("accuracy" in evaluation)) return [];
  const { classes, confusion, perClass, rows } = evaluation;
  const missed = classes.filter(
    (label, k) =>
      perClass[k].support >= LEAST_ROWS && model.classes.includes(label) && confusion.every((row) => row[k] === 0),
  );
  if (missed.length === 0) return [];
  const baseline = percent(Math.max(...perClass.map(({ support }) => support)) / rows);
  const others = missed.length > 1 ? ` and ${missed.length - 1} more are` : " is";
  const message =
    `The class ${JSON.stringify(missed[0])}${others} never predicted for these rows. Always answering the majority class has an accuracy of ${baseline}. ` +
    "Try --class-weight balanced, or svm tune.";
  return [{ code: "NEVER_PREDICTED", message }];
}
