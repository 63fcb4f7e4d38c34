// How good probabilities are. Each takes the true labels, then the probabilities.

import { checkList, checkOptions, describe, isList, remedy, SvmError, sum, toVector } from "@svm/linalg";
import type { Label } from "./labels.js";
import { codesOf, isLabel } from "./labels.js";
import { classesIn, LABEL, type PositiveOption, positiveRows } from "./positive-class.js";

/** For each row, the probability of the positive class, or of every class as `predictProba` gives them. */
export type Probabilities = ArrayLike<number> | readonly ArrayLike<number>[];

/** For `brierScore` and `logLoss`. */
export interface ProbabilityOptions extends PositiveOption {
  /** The class of each column, such as `model.classes`. Needed if the true labels lack one of them. */
  readonly classes?: readonly Label[];
}

/** Rows of probabilities, and the column of each row's true class. */
interface Forecasts {
  readonly rows: readonly Float64Array[];
  readonly codes: ArrayLike<number>;
}

/** Probabilities that were rounded for printing still pass. */
const SUM_TOLERANCE = 1e-2;

function checkRange(name: string, values: Float64Array): Float64Array {
  const bad = values.findIndex((value) => value < 0 || value > 1);
  if (bad < 0) return values;
  throw new SvmError("INVALID_DATA", `${name}, index ${bad}: expected a number from 0 to 1, got ${values[bad]}.`, [
    remedy("Give probabilities, not decisions", "predictProba"),
  ]);
}

function forecastsOf(
  owner: string,
  actual: ArrayLike<Label>,
  given: Probabilities,
  options: ProbabilityOptions,
): Forecasts {
  const { positive, classes } = checkOptions(owner, options, {
    positive: LABEL,
    classes: { expected: "an array of labels", accepts: (value) => Array.isArray(value) && value.every(isLabel) },
  });
  const present = classesIn(actual);
  checkList("The probabilities", given, actual.length);
  if (!isList(given[0])) {
    const chances = checkRange("The probabilities", toVector("The probabilities", given));
    const codes = positiveRows(owner, actual, positive ?? (classes?.length === 2 ? classes[1] : undefined));
    return { rows: Array.from(chances, (chance) => Float64Array.of(1 - chance, chance)), codes };
  }
  const columns = classes ?? present;
  if (!classes && given[0].length > present.length)
    throw new SvmError(
      "SHAPE_MISMATCH",
      `There are probabilities for ${given[0].length} classes, and the true labels have ${present.length}.`,
      [remedy("Name the class of each column", "classes")],
    );
  const codes = codesOf(actual, columns);
  if (codes.includes(-1))
    throw new SvmError("INVALID_DATA", `The label ${describe(actual[codes.indexOf(-1)])} has no probability.`);
  const rows = Array.from(given as readonly ArrayLike<number>[], (row, k) => {
    const name = `The probabilities of row ${k}`;
    const chances = checkRange(name, toVector(name, row, columns.length));
    if (Math.abs(sum(chances) - 1) <= SUM_TOLERANCE) return chances;
    throw new SvmError("INVALID_DATA", `${name} add up to ${sum(chances)}, and must add up to 1.`);
  });
  return { rows, codes };
}

/** The mean squared error of the positive class's probability. With more than two classes, the errors of all are summed. */
export function brierScore(
  actual: ArrayLike<Label>,
  probabilities: Probabilities,
  options: ProbabilityOptions = {},
): number {
  const { rows, codes } = forecastsOf("brierScore", actual, probabilities, options);
  const errors = rows.map((row, k) => sum(row.map((chance, code) => (chance - Number(code === codes[k])) ** 2)));
  return sum(errors) / rows.length / (rows[0].length === 2 ? 2 : 1);
}

/** The mean of −ln(the true class's probability). A probability of 0 counts as 2⁻⁵², so that the loss is finite. */
export function logLoss(
  actual: ArrayLike<Label>,
  probabilities: Probabilities,
  options: ProbabilityOptions = {},
): number {
  const { rows, codes } = forecastsOf("logLoss", actual, probabilities, options);
  return sum(rows.map((row, k) => -Math.log(Math.max(row[codes[k]], Number.EPSILON)))) / rows.length;
}
