import type { Field } from "@svm/linalg/internal";
import type { Intervals } from "../models/intervals.js";
import type { RegressorState } from "../models/state.js";

function readSorted(field: Field, least: number): Float64Array {
  const values = field.numbers(field.items().length);
  if (values.every((value, k) => value >= (values[k - 1] ?? least))) return values;
  throw field.refuse(`must be in ascending order${least === 0 ? ", from 0" : ""}.`);
}

export function readIntervals(
  field: Field,
  columns: number,
  readDifficulty: (field: Field) => RegressorState,
): Intervals<RegressorState> {
  const cuts = readSorted(field.get("cuts"), -Infinity);
  const scores = field
    .get("scores")
    .items()
    .map((group) => readSorted(group, 0));
  if (scores.length !== cuts.length + 1 || scores.length > 100 || scores.some(({ length }) => length === 0))
    throw field.get("scores").refuse("must have one more list than cuts has values, at most 100, and none empty.");
  const saved = field.get("difficulty");
  const difficulty = saved.value === null ? null : readDifficulty(saved);
  if (difficulty && (difficulty.columns !== columns || difficulty.steps.length > 0))
    throw saved.refuse(`must take ${columns} columns, and have no steps.`);
  return { difficulty, cuts, scores };
}
