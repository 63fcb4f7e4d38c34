// The classes of new data, which need not be the model's.

import { counted, describe, isRecord, type Warning, warning } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import type { AnyModel, Settings } from "@svm/model";
import type { Subset } from "../workflow/subset.js";

const LISTED = 10;

export function classesIn({ y, weights }: Subset): Set<Label> {
  return new Set(y.flatMap((label, row) => (label === null || weights?.[row] === 0 ? [] : label)));
}

export function classChanges(model: AnyModel, rows: Subset): Warning[] {
  if (!("classes" in model)) return [];
  const before = new Set(model.classes);
  const now = classesIn(rows);
  const changes = [
    ["NEW_CLASS", "has", [...now].filter((label) => !before.has(label)), "that the model lacked"],
    ["CLASS_GONE", "lacks", [...before].filter((label) => !now.has(label)), "that the model had"],
  ] as const;
  return changes.flatMap(([code, verb, labels, what]) => {
    const listed = labels.slice(0, LISTED).map(describe).join(", ") + (labels.length > LISTED ? ", …" : "");
    return labels.length > 0
      ? warning(code, `The new data ${verb} ${counted(labels.length, "label")} ${what}: ${listed}.`)
      : [];
  });
}

/** A class that is gone loses its weight, which also names it. A multi-label model's weights are for `true` and `false`. */
export function withClassWeightsFor(rows: Subset, options: Settings["options"]): Settings["options"] {
  const { classWeight } = options;
  if (typeof classWeight !== "object" || classWeight === null || rows.y.some(Array.isArray)) return options;
  const classes = classesIn(rows);
  const names = new Set(Array.from(classes, String));
  const isPresent = ([key]: readonly unknown[]): boolean => names.has(String(key)) || classes.has(Number(key));
  return {
    ...options,
    classWeight: isRecord(classWeight)
      ? Object.fromEntries(Object.entries(classWeight).filter(isPresent))
      : (classWeight as unknown[][]).filter(isPresent),
  };
}
