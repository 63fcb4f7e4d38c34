import { SvmError } from "@svm/core";
import type { EstimatorOptions } from "./job.js";

type Axes = Record<string, readonly unknown[]>;

const LISTED = ["C", "nu", "lambda", "epsilon", "gamma"];

function toValue(text: string): unknown {
  if (text === "true" || text === "false") return text === "true";
  return /^inf(inity)?$/i.test(text) ? Infinity : Number.isNaN(Number(text || NaN)) ? text : Number(text);
}

/** Splits the flags into the lists to search and the fixed options. A list of one value fixes its option. */
export function gridFromFlags(
  given: EstimatorOptions,
  entries: readonly string[] = [],
): { fixed: EstimatorOptions; axes: Axes } {
  const lists = Object.entries(given).filter(([name]) => LISTED.includes(name)) as [string, unknown[]][];
  for (const entry of entries) {
    const [, name, values] = /^([\w-]+)=(.+)$/.exec(entry) ?? [];
    if (name === undefined)
      throw new SvmError("INVALID_OPTION", `--grid takes OPTION=VALUE,VALUE, got ${JSON.stringify(entry)}.`);
    lists.push([
      name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase()),
      values.split(",").map((text) => toValue(text.trim())),
    ]);
  }
  const others = Object.entries(given).filter(([name]) => !LISTED.includes(name));
  const single = lists.filter(([, values]) => values.length === 1).map(([name, [value]]) => [name, value]);
  return {
    fixed: Object.fromEntries([...others, ...single]),
    axes: Object.fromEntries(lists.filter(([, { length }]) => length > 1)),
  };
}
