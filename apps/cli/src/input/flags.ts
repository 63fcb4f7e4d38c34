import { type Command, InvalidArgumentError } from "commander";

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
    const [, label, weight] = /^(.+)=([^=]+)$/.exec(entry.trim()) ?? [];
    if (label === undefined) throw new InvalidArgumentError("It must be balanced, or a list such as 1=5,-1=0.5.");
    return [label, toNumber(weight)];
  });
  return Array.isArray(before) ? [...before, ...pairs] : pairs;
}

export function toNumbers(text: string): number[] {
  return text.split(",").map(toNumber);
}

const GROUPS = { model: "Model:", linear: "Linear models:", solver: "Solver:" };

/** The estimator's options among the flags that were typed. */
export function estimatorOptions(command: Command): Record<string, unknown> {
  const own = command.options.filter(({ helpGroupHeading = "" }) => Object.values(GROUPS).includes(helpGroupHeading));
  const names = [...own.map((option) => option.attributeName()), "threads", "backend"];
  // Commander gives a `--no-` flag's option a default, which estimators without that option would refuse.
  const typed = names.filter((name) => command.getOptionValueSource(name) === "cli");
  return Object.fromEntries(typed.map((name) => [name, command.getOptionValue(name)]));
}

/** Each flag is named after its estimator option. For a search, those worth searching take lists. */
export function addEstimatorFlags(command: Command, { takesLists = false }: { takesLists?: boolean } = {}): Command {
  const listOf =
    (parse: (text: string) => unknown) =>
    (text: string): unknown =>
      takesLists ? text.split(",").map(parse) : parse(text);
  const unlessSearched = (value: string): string => (takesLists ? "" : ` (default: ${value})`);
  return command
    .optionsGroup(GROUPS.model)
    .option("-C <n>", `the penalty for errors; inf is a hard margin${unlessSearched("1")}`, listOf(toNumber))
    .option(
      "--nu <share>",
      `for nu-svc, nu-svr and one-class${unlessSearched("0.5, or 0.05 for one-class")}`,
      listOf(toNumber),
    )
    .option(
      "--epsilon <n>",
      "the half width of svr's tube; for CSV, in standard deviations (default: 0.1)",
      listOf(toNumber),
    )
    .option("--class-weight <list>", "balanced, or LABEL=WEIGHT,...", toClassWeight)
    .option("--probability", "calibrate probabilities, for predict --proba")
    .option(
      "--calibration <how>",
      "observed (default) gives real rates; weighted follows --class-weight; implies --probability",
    )
    .option("--intervals", "calibrate a regression's prediction intervals, for predict --coverage")
    .option(
      "--kernel <name>",
      "rbf, linear, poly, sigmoid, laplacian, exponential, precomputed, or JSON (default: chosen for a table, else rbf)",
      toKernel,
    )
    .option("--gamma <g>", `a number, scale or auto${unlessSearched("scale")}`, listOf(toGamma))
    .option("--degree <n>", "of the poly kernel (default: 3)", toNumber)
    .option("--coef0 <n>", "of the poly and sigmoid kernels (default: 0)", toNumber)
    .optionsGroup(GROUPS.linear)
    .option(
      "--loss <name>",
      "hinge, squaredHinge, log (sgd); epsilonInsensitive, squaredEpsilonInsensitive (linear-svr)",
    )
    .option("--penalty <name>", "l2 (default), or l1 for linear-svc, which makes most weights 0")
    .option("--no-fit-intercept", "hold the intercept at 0")
    .option("--penalize-intercept", "add b²/2 to the objective, as LIBLINEAR does")
    .option("--lambda <n>", "for sgd, in place of C: 1 / (C × rows)", listOf(toNumber))
    .option("--epochs <n>", "passes over the rows, for sgd and perceptron", toNumber)
    .option("--batch-size <n>", "rows in a step of sgd; inf is all (default: 1)", toNumber)
    .option("--schedule <name>", "of sgd's step: inverse (default), inverseSqrt or constant")
    .option("--no-average", "keep sgd's last weights, not their average")
    .optionsGroup(GROUPS.solver)
    .option(
      "--tol <n>",
      "the worst KKT violation, or a linear model's relative gap (default: 0.001; sgd: 0.02)",
      toNumber,
    )
    .option("--solver <name>", "auto (default), smo or active-set")
    .option("--precision <name>", "of kernel values: auto (default), f32 or f64")
    .option("--memory-mb <n>", "for cached kernel values (default: 200)", toNumber)
    .option("--max-iterations <n>", "solver steps for each problem, or a linear model's passes", toNumber)
    .option("--time-limit <seconds>", "stop then, with the best model so far", toNumber)
    .option("--seed <n>", "for random choices (default: 0)", toNumber);
}
