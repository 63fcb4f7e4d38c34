import type { Field } from "@svm/linalg/internal";
import type { Intervals } from "../state/intervals.js";
import type { RegressorState } from "../state/state.js";

function readSorted(field: Field, least: number, fewest: number): Float64Array {
  const values = field.numbers();
  if (values.length >= fewest && values.every((value, k) => value >= (values[k - 1] ?? least))) return values;
  throw field.refuse("is empty, negative or out of order.");
}

export function readIntervals(
  field: Field,
  columns: number,
  readDifficulty: (field: Field) => RegressorState,
): Intervals<RegressorState> {
  const cuts = readSorted(field.get("cuts"), -Infinity, 0);
  const scores = field
    .get("scores")
    .items(cuts.length + 1)
    .map((group) => readSorted(group, 0, 1));
  const saved = field.get("difficulty");
  const difficulty = saved.value === null ? null : readDifficulty(saved);
  if (difficulty && difficulty.columns !== columns) throw saved.refuse(`must have ${columns} columns.`);
  return { difficulty, cuts, scores };
}
