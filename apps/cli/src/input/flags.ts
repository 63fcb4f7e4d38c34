import { type Command, InvalidArgumentError, Option } from "commander";

/** Only the spelling is checked here. The estimator checks the range. */
export function toNumber(text: string): number {
  if (/^inf(inity)?$/i.test(text)) return Infinity;
  if (text.trim() === "" || Number.isNaN(Number(text))) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

function toGamma(text: string): number | string {
  return Number.isNaN(Number.parseFloat(text)) ? text : toNumber(text);
}

function toKernel(text: string): unknown {
  try {
    return text.trimStart().startsWith("{") ? JSON.parse(text) : text;
  } catch {
    throw new InvalidArgumentError(`It must be a name, or JSON such as '{"type":"sum","kernels":["rbf","linear"]}'.`);
  }
}

type ClassWeights = "balanced" | [string, number][];

/** Given twice, the flag adds to its list. */
function toClassWeight(text: string, before: ClassWeights | undefined): ClassWeights {
  if (text === "balanced") return text;
  const pairs = text.split(",").map((entry): [string, number] => {
    const [, label, weight] = /^(.+)[=:]([^=:]+)$/.exec(entry.trim()) ?? [];
    if (label === undefined) throw new InvalidArgumentError("It must be balanced, or a list such as 1=5,-1=0.5.");
    return [label, toNumber(weight)];
  });
  return Array.isArray(before) ? [...before, ...pairs] : pairs;
}

/** The flags of every command that reads data. */
export function addRunFlags(command: Command): Command {
  return command
    .option("--zero-based", "the data's indices count from 0")
    .addOption(new Option("--one-based", "the data's indices count from 1").conflicts("zeroBased"))
    .option("--threads <n>", "threads to use (default: the cores available)", toNumber);
}

/** Each flag is named after its estimator option, and is passed on only if given. */
export function addEstimatorFlags(command: Command): Command {
  return command
    .optionsGroup("Model:")
    .option("-C <n>", "the price of slack; inf is a hard margin (default: 1)", toNumber)
    .option("--nu <share>", "for nu-svc, nu-svr and one-class (default: 0.5)", toNumber)
    .option("--epsilon <n>", "the half width of svr's tube (default: 0.1)", toNumber)
    .option("--class-weight <list>", "balanced, or LABEL=WEIGHT,...", toClassWeight)
    .option("--probability", "calibrate probabilities, for predict --proba")
    .option(
      "--kernel <name>",
      "rbf (default), linear, poly, sigmoid, laplacian, exponential, precomputed, or JSON",
      toKernel,
    )
    .option("--gamma <g>", "a number, scale (default) or auto", toGamma)
    .option("--degree <n>", "of the poly kernel (default: 3)", toNumber)
    .option("--coef0 <n>", "of the poly and sigmoid kernels (default: 0)", toNumber)
    .optionsGroup("Solver:")
    .option("--tol <n>", "the worst KKT violation allowed (default: 0.001)", toNumber)
    .option("--solver <name>", "auto (default), smo or active-set")
    .option("--precision <name>", "of kernel values: auto (default), f32 or f64")
    .option("--memory-mb <n>", "for cached kernel values (default: 200)", toNumber)
    .option("--max-iterations <n>", "solver steps for each problem", toNumber)
    .option("--time-limit <seconds>", "stop then, with the best model so far", toNumber)
    .option("--seed <n>", "for random choices (default: 0)", toNumber);
}
