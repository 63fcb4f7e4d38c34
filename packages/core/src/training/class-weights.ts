import { describe, isRecord, type Rule, SvmError, sum } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { isLabel } from "@svm/metrics/internal";

/** An object by label, `[label, weight]` pairs, or "balanced", which gives every class the same total weight. */
export type ClassWeight = "balanced" | Readonly<Record<string, number>> | readonly (readonly [Label, number])[];

const isWeight = (value: unknown): boolean => typeof value === "number" && value >= 0 && value < Infinity;

export const CLASS_WEIGHT: Rule = {
  expected: '"balanced", an object by label or an array of [label, weight] pairs, with finite weights ≥ 0',
  accepts: (value) =>
    Array.isArray(value)
      ? Array.from(value).every(
          (pair) => Array.isArray(pair) && pair.length === 2 && isLabel(pair[0]) && isWeight(pair[1]),
        )
      : value === "balanced" ||
        (isRecord(value) && !(Symbol.iterator in value) && Object.values(value).every(isWeight)),
};

/** Each row's sample weight times its class's weight. A class that is not named has weight 1. */
export function applyClassWeight(
  given: ClassWeight | undefined,
  classes: readonly Label[],
  codes: Int32Array,
  weights: Float64Array,
): Float64Array {
  if (given === undefined) return weights;
  const factors = given === "balanced" ? balanced(classes.length, codes, weights) : named(given, classes);
  return weights.map((weight, row) => weight * factors[codes[row]]);
}

function balanced(classes: number, codes: Int32Array, weights: Float64Array): Float64Array {
  const totals = new Float64Array(classes);
  for (const [row, code] of codes.entries()) totals[code] += weights[row];
  const fairShare = sum(totals) / totals.filter((total) => total > 0).length;
  return totals.map((total) => (total > 0 ? fairShare / total : 0));
}

function named(given: Exclude<ClassWeight, "balanced">, classes: readonly Label[]): Float64Array {
  const factors = new Float64Array(classes.length).fill(1);
  const seen = new Set<number>();
  // An object's keys are strings, whatever the labels are.
  const names = (label: Label, key: Label): boolean =>
    String(label) === String(key) ||
    (typeof label === "number" && String(key).trim() !== "" && label === Number(String(key)));
  for (const [key, weight] of (Array.isArray(given) ? given : Object.entries(given)) as [Label, number][]) {
    const code = classes.findIndex((label) => names(label, key));
    if (code < 0) {
      const known = classes.slice(0, 12).map(describe).join(", ") + (classes.length > 12 ? ", …" : "");
      throw new SvmError(
        "INVALID_OPTION",
        `classWeight names ${describe(key)}, which is not in y. The classes are ${known}.`,
      );
    }
    if (seen.has(code)) throw new SvmError("INVALID_OPTION", `classWeight names ${describe(key)} twice. Keep one.`);
    seen.add(code);
    factors[code] = weight;
  }
  return factors;
}
