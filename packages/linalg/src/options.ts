import { describe, isList, isRecord, SvmError } from "./errors.js";

/** What an option may be, as a test and in words. */
export interface Rule {
  readonly accepts: (value: unknown) => boolean;
  readonly expected: string;
}

/** A rule for each option. */
export type Rules<Options> = { readonly [Name in keyof Options]-?: Rule };

/** Accepts the numbers that pass `test`. `expected` completes "must be …". */
export function numberRule(expected: string, test: (value: number) => boolean): Rule {
  return { expected, accepts: (value) => typeof value === "number" && test(value) };
}

/** Accepts these strings. */
export function oneOf(...choices: readonly string[]): Rule {
  const expected = choices.map((choice) => `"${choice}"`).join(choices.length > 2 ? ", " : " or ");
  return {
    expected: choices.length > 2 ? `one of ${expected}` : expected,
    accepts: (value) => typeof value === "string" && choices.includes(value),
  };
}

/** Accepts what any of the rules accepts. */
export function either(...rules: readonly Rule[]): Rule {
  return {
    expected: rules.map((rule) => rule.expected).join(", or "),
    accepts: (value) => rules.some((rule) => rule.accepts(value)),
  };
}

/** A finite number. */
export const FINITE: Rule = numberRule("a finite number", Number.isFinite);
/** A finite number > 0. */
export const POSITIVE: Rule = numberRule("a finite number > 0", (value) => value > 0 && value < Infinity);
/** A finite number ≥ 0. */
export const NON_NEGATIVE: Rule = numberRule("a finite number ≥ 0", (value) => value >= 0 && value < Infinity);
/** A number > 0, or Infinity. */
export const POSITIVE_OR_INFINITE: Rule = /* @__PURE__ */ numberRule("a number > 0", (value) => value > 0);
/** A number ≥ 0, or Infinity. */
export const SECONDS: Rule = /* @__PURE__ */ numberRule("a number ≥ 0", (value) => value >= 0);
/** A safe integer. */
export const WHOLE: Rule = numberRule("a whole number", Number.isSafeInteger);
/** A safe integer ≥ 1. */
export const COUNT: Rule = numberRule("a whole number ≥ 1", (value) => Number.isSafeInteger(value) && value >= 1);
/** True or false. */
export const BOOLEAN: Rule = { expected: "true or false", accepts: (value) => typeof value === "boolean" };
/** A function. */
export const FUNCTION: Rule = { expected: "a function", accepts: (value) => typeof value === "function" };
/** An array or a typed array. Its entries are not checked. */
export const LIST: Rule = { expected: "an array of numbers", accepts: isList };
/** An object that is not an array. */
export const OBJECT: Rule = { expected: "an object", accepts: isRecord };

/** Returns a copy of `given` without its undefined entries, or refuses the first unknown or bad one. */
export function checkOptions<Options extends object>(owner: string, given: Options, rules: Rules<Options>): Options {
  if (!isRecord(given)) {
    throw new SvmError("INVALID_OPTION", `${owner} takes its options as an object, got ${describe(given)}.`);
  }
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  for (const [name, value] of entries) {
    if (!Object.hasOwn(rules, name)) {
      throw new SvmError(
        "UNKNOWN_OPTION",
        `${owner} has no option ${describe(name)}. ${suggest(name, Object.keys(rules))}`,
      );
    }
    const { accepts, expected } = rules[name as keyof Options];
    if (!accepts(value)) {
      const problem = `must be ${expected}, got ${describe(value)}`;
      throw new SvmError("INVALID_OPTION", `${owner}: ${name} ${problem}.`, { option: name, problem });
    }
  }
  return Object.fromEntries(entries) as Options;
}

/** Checks the options, fills in the defaults, and returns a deeply frozen copy. */
export function withDefaults<Options extends object, Defaults extends Options>(
  owner: string,
  given: Options,
  rules: Rules<Options>,
  defaults: Defaults,
): Options & Required<Pick<Options, keyof Defaults & keyof Options>> {
  return frozenCopy(owner, { ...defaults, ...checkOptions(owner, given, rules) }) as never;
}

/** Other libraries' option names that are too unlike ours for the edit distance to match. */
const SYNONYMS: ReadonlyMap<string, string> = new Map([
  ["cost", "C"],
  ["cachesize", "memoryMb"],
  ["njobs", "threads"],
  ["randomstate", "seed"],
]);

function suggest(name: string, known: readonly string[]): string {
  if (known.length === 0) return "It takes none.";
  const plain = name.slice(0, 40).toLowerCase().replace(/[-_]/g, "");
  const distance = (candidate: string): number => {
    if (SYNONYMS.get(plain) === candidate) return 0;
    const other = candidate.toLowerCase();
    const abbreviates =
      Math.min(plain.length, other.length) >= 3 && (other.startsWith(plain) || plain.startsWith(other));
    return abbreviates && other !== plain ? 0.1 : editDistance(plain, other) / Math.max(plain.length, other.length);
  };
  const nearest = known.reduce((best, candidate) => (distance(candidate) < distance(best) ? candidate : best));
  return distance(nearest) <= 0.5 ? `Did you mean "${nearest}"?` : `Its options are ${known.join(", ")}.`;
}

function editDistance(a: string, b: string): number {
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const current = [i + 1];
    for (let j = 0; j < b.length; j++) {
      current.push(Math.min(current[j] + 1, previous[j + 1] + 1, previous[j] + (a[i] === b[j] ? 0 : 1)));
    }
    previous = current;
  }
  return previous[b.length];
}

/** Deeper than any valid option, and far from the end of the stack. */
const MAX_DEPTH = 200;

function frozenCopy(owner: string, options: object): unknown {
  // A part that is used many times is copied once.
  const copies = new Map<unknown, unknown>();
  const copy = (value: unknown, option: string, depth: number): unknown => {
    if (!Array.isArray(value) && !isRecord(value)) return value;
    if (depth > MAX_DEPTH)
      throw new SvmError("INVALID_OPTION", `${owner}: ${option} contains itself, or is nested over ${MAX_DEPTH} deep.`);
    if (!copies.has(value)) {
      const made = Array.isArray(value)
        ? value.map((entry) => copy(entry, option, depth + 1))
        : Object.fromEntries(
            Object.entries(value).map(([name, entry]) => [name, copy(entry, option || name, depth + 1)]),
          );
      copies.set(value, Object.freeze(made));
    }
    return copies.get(value);
  };
  return copy(options, "", 0);
}
