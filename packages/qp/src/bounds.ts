import { either, LIST, numberRule, type Rule, toVector } from "@svm/linalg";

export const BOUND: Rule = /* @__PURE__ */ either(
  /* @__PURE__ */ numberRule("a number", (value) => !Number.isNaN(value)),
  LIST,
);

/** A bound for each variable, from a list of them or from one number for all. */
export function toBounds(name: "lower" | "upper", given: ArrayLike<number> | number, size: number): Float64Array {
  return typeof given === "number" ? new Float64Array(size).fill(given) : toVector(name, given, size, true);
}
