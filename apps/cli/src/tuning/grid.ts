import { type Estimator, type GridSearchResult, SvmError, type Warning } from "@svm/core";
import { deviation } from "d3-array";
import type { Dataset } from "../input/dataset.js";
import type { EstimatorOptions } from "../input/job.js";
import { rounded } from "../output/terminal.js";

export type Axes = Record<string, readonly unknown[]>;

const LISTED = ["C", "nu", "lambda", "epsilon", "gamma"];

/** 2 to the powers from `first` to `last`, in steps of 4×. */
function powers(first: number, last: number): number[] {
  return Array.from({ length: (last - first) / 2 + 1 }, (_, k) => 2 ** (first + 2 * k));
}

function toValue(text: string): unknown {
  if (text === "true" || text === "false") return text === "true";
  return /^inf(inity)?$/i.test(text) ? Infinity : Number.isNaN(Number(text || NaN)) ? text : Number(text);
}

/** The lists among the flags, and the options that are left. A list of one value fixes its option. */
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

/** Adds the default lists. They start with the simplest models, which therefore win a tie. */
export function completeGrid(
  axes: Axes,
  fixed: EstimatorOptions,
  estimator: (more?: EstimatorOptions) => Estimator,
  data: Dataset,
  isTargetScaled: boolean,
): Axes {
  const { name, options, kind } = estimator();
  const isOpen = (...names: string[]): boolean => !names.some((option) => option in axes || option in fixed);
  const kernels = axes.kernel ?? ("kernel" in options ? [options.kernel] : []);
  const isCurved = kernels.some((kernel) => kernel !== "linear");
  const defaults: Axes = {};
  // C and ε are in the target's units, and their defaults suit a standard deviation of 1.
  const spread = (kind === "regressor" && !isTargetScaled && deviation(data.y as number[])) || 1;
  const unit = 2 ** Math.round(Math.log2(spread));
  const unitOfC = "loss" in options && options.loss === "squaredEpsilonInsensitive" ? 1 : unit;
  if (("C" in options || name === "SGDClassifier") && isOpen("C", "lambda"))
    defaults.C = (isCurved ? powers(-3, kind === "regressor" ? 7 : 11) : powers(-9, 5)).map((C) => C * unitOfC);
  if ("epsilon" in options && unit !== 1 && isOpen("epsilon"))
    defaults.epsilon = [Number((0.1 * spread).toPrecision(1))];
  if ("nu" in options && !("C" in options) && isOpen("nu")) defaults.nu = [0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02];
  if (isCurved && isOpen("gamma")) {
    // The range follows the data's own scale, which a fit of one step resolves.
    const probe = {
      kernel: "rbf",
      maxIterations: 1,
      ...("nu" in options && { nu: 1e-6 }),
      ...("C" in options && { C: 1 }),
    };
    const { gamma } = estimator(probe).fit(data.X, data.y).kernel as { gamma: number };
    const middle = Math.round(Math.log2(gamma));
    defaults.gamma = kernels.includes("poly") ? powers(middle - 4, middle) : powers(middle - 6, middle + 4);
  }
  const { gamma, ...first } = { ...defaults, ...axes };
  return gamma ? { ...first, gamma } : first;
}

/** A best point on an edge, with scores still climbing towards it, means that a better one may lie beyond. */
export function edgeWarnings(grid: Axes, { best, results }: GridSearchResult): Warning[] {
  return ["C", "gamma"].flatMap((name) => {
    const values = [...(grid[name] ?? [])].map(Number).sort((a, b) => a - b);
    const value = Number(best.options[name]);
    if (values.length < 3 || value === Infinity || (value !== values[0] && value !== values.at(-1))) return [];
    const noise = best.deviation / Math.sqrt(best.scores.length);
    if (
      results.some(
        ({ options, score }) => options[name] !== value && score !== null && Math.abs(score - best.score) <= noise,
      )
    )
      return [];
    const way = `${name === "C" ? "-C" : "--gamma"} with a list that goes ${value === values[0] ? "lower" : "higher"}`;
    return [
      { code: "GRID_EDGE", message: `The best ${name}, ${rounded(value)}, is at the end of its list. Try ${way}.` },
    ];
  });
}
