// Which of two classes is the one being looked for.

import { checkList, describe, type Rule, remedy, SvmError } from "@svm/linalg";
import type { Label } from "./labels.js";
import { checkLabels, checkPositive, compareLabels, isLabel } from "./labels.js";
import { checkScorable } from "./scorable.js";

/** For the metrics of two classes. */
export interface PositiveOption {
  /** The class that a higher score stands for. Unless given, the later one in sorted order, as for `decisionFunction`. */
  readonly positive?: Label;
}

export const LABEL: Rule = { expected: "a number, a string or a boolean", accepts: isLabel };

/** The sorted classes of checked labels. */
export function classesIn(actual: ArrayLike<Label>): Label[] {
  checkList("The true labels", actual);
  checkLabels(actual, checkScorable(actual.length));
  return [...new Set(Array.from(actual))].sort(compareLabels);
}

/** 0 and 1, −1 and 1, and false and true say by themselves which is positive. */
function areIndicators(classes: readonly Label[]): boolean {
  const isNegative = (label: Label): boolean => label === 0 || label === -1 || label === false;
  const isPositive = (label: Label): boolean => label === 1 || label === true;
  return classes.length === 1
    ? isNegative(classes[0]) || isPositive(classes[0])
    : isNegative(classes[0]) && isPositive(classes[1]);
}

/** 1 for each row of the positive class, and 0 for the others. */
export function positiveRows(owner: string, actual: ArrayLike<Label>, given: Label | undefined): Uint8Array {
  const classes = classesIn(actual);
  if (classes.length > 2 && given === undefined)
    throw new SvmError("INVALID_DATA", `${owner} is for 2 classes, got ${classes.length}.`, [
      remedy("To score one class against the rest, name it", "positive"),
    ]);
  if (classes.length === 1 && given === undefined && !areIndicators(classes))
    throw new SvmError("INVALID_DATA", `Every label is ${describe(classes[0])}, which may or may not be positive.`, [
      remedy("Name the positive class", "positive"),
    ]);
  if (given !== undefined && (classes.length > 1 || typeof given !== typeof classes[0])) checkPositive(given, classes);
  const positive = given ?? classes[1] ?? (typeof classes[0] === "boolean" ? true : 1);
  return Uint8Array.from(actual, (label) => Number(label === positive));
}

/** Words that say by themselves which is positive, in lower case: the negative one, then the positive one. */
const PAIRS = [
  "0 1",
  "-1 1",
  "-1 +1",
  "false true",
  "f t",
  "no yes",
  "n y",
  "negative positive",
  "neg pos",
  "absent present",
  "nein ja",
  "nee ja",
  "non oui",
  "no si",
  "no sí",
  "no sì",
  "não sim",
];

/** Such as "no" before "yes", or "not spam" before "spam". */
function isNegationOf(negative: Label, positive: Label): boolean {
  const [no, yes] = [negative, positive].map((label) => String(label).trim().toLowerCase());
  return PAIRS.includes(`${no} ${yes}`) || no.replace(/^(not|non|no)[ _-]?/, "") === yes;
}

/** Of two sorted classes the rarer in `y`, unless they are a pair such as 0 and 1, or no and yes. A tie goes to the later. */
export function defaultPositive([first, later]: readonly Label[], y: readonly (Label | null)[]): Label {
  if (isNegationOf(first, later)) return later;
  const count = (wanted: Label): number => y.filter((label) => label === wanted).length;
  return isNegationOf(later, first) || count(first) < count(later) ? first : later;
}
