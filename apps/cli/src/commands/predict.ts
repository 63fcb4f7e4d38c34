import {
  type AnyModel,
  findPositive,
  type Label,
  type Model,
  type MultiLabelModel,
  type PredictionInterval,
  predictWithScores,
  type ScoredPredictions,
  SvmError,
} from "@svm/core";
import { Command } from "commander";
import { addDataFlags, DATA_FILE, type DataFlags, toList } from "../input/data-flags.js";
import { type Dataset, withLineNumbers } from "../input/dataset.js";
import { toNumber } from "../input/flags.js";
import { addGpuFlags, decideOn, type GpuFlags, withGpu } from "../input/gpu.js";
import { readModelAndData } from "../input/model-data.js";
import { contributionsFor } from "../output/contributions.js";
import { type Columns, printCsv } from "../output/csv.js";
import { warnOfFlags } from "../output/flags.js";
import { keptNames } from "../output/kept-columns.js";
import { refuseForLabelSets } from "../output/label-sets.js";
import { printMessage, printWarnings } from "../terminal/print.js";

interface PredictFlags extends DataFlags, GpuFlags {
  readonly proba?: boolean;
  readonly scores?: boolean;
  readonly keep?: readonly string[];
  readonly top?: number;
  readonly coverage?: number;
  readonly contributions?: boolean;
  readonly rank?: boolean;
  readonly positive?: string;
}

export function predictCommand(): Command {
  const command = new Command("predict")
    .description("print a prediction for each row, as CSV")
    .argument("<model>", "a saved model")
    .argument("<data>", `${DATA_FILE}, whose labels are ignored; - is standard input`)
    .option("--keep <columns>", "copy these columns of the data, such as an id, as A,B", toList)
    .option("--scores", "add a score that is high for the positive class, or a score for each of several classes")
    .option("--proba", "add a column with the probability of each class")
    .option("--top <k>", "give the k best classes, each with its score", toNumber)
    .option("--coverage <share>", "add lower and upper, which hold this share of true values, such as 0.9", toNumber)
    .option("--contributions", "add what each column adds to the decision, and each text's weightiest words")
    .option("--rank", "sort the rows: the likeliest positives, the worst outliers or the highest values first")
    .option("--positive <label>", "the one of two classes that --scores and --rank are for")
    .addHelpText(
      "after",
      "\nExamples:\n  svm predict model.json new.csv > predictions.csv\n" +
        "  svm predict model.json customers.csv --keep id --scores --rank > calls.csv",
    );
  return addDataFlags(addGpuFlags(command)).action(predict);
}

async function predict(modelPath: string, dataPath: string, flags: PredictFlags): Promise<void> {
  if (flags.positive !== undefined && !flags.rank && !flags.scores)
    throw new SvmError("INVALID_OPTION", "--positive is for --scores and --rank.");
  if (flags.top !== undefined && !(Number.isInteger(flags.top) && flags.top >= 1))
    throw new SvmError("INVALID_OPTION", `--top must be a whole number ≥ 1, got ${flags.top}.`);
  await withGpu(flags, async (gpu) => {
    const [model, data] = await readModelAndData(modelPath, dataPath, flags);
    await decideOn(gpu, model, data, (decided) => printPredictions(decided, data, flags));
  });
}

function printPredictions(model: AnyModel, data: Dataset, flags: PredictFlags): void {
  const kept = keptColumns(data, flags.keep);
  if (data.blankLine !== undefined && !flags.keep) {
    const message = `Lines that hold no row, the first being line ${data.blankLine}, get no prediction, so later ones do not line up with the file.`;
    printWarnings([{ code: "SKIPPED_LINES", message }]);
  }
  if (model.kind === "multi-label") {
    warnOfFlags(model, data);
    const added = withLineNumbers(data, () => labelSetColumns(model, data, flags));
    printColumns(kept, added, [...data.y.keys()]);
    return;
  }
  const { coverage } = flags;
  const intervals =
    coverage === undefined ? undefined : withLineNumbers(data, () => intervalsOf(model, data, coverage));
  const outputs: ScoredPredictions = intervals
    ? {
        predictions: intervals.map(({ prediction }) => prediction),
        flags: model.checkRows(data.X, { dialect: data.dialect }),
      }
    : withLineNumbers(data, () => predictWithScores(model, data.X, { dialect: data.dialect }));
  warnOfFlags(model, data, outputs.flags);
  const { isSure } = outputs;
  const added: Columns[] = [
    flags.top === undefined
      ? { names: ["prediction"], at: (row) => [outputs.predictions[row]] }
      : topColumns(model, data, flags.top),
    ...(isSure ? [{ names: ["sure"], at: (row: number) => [isSure[row]] }] : []),
    ...(intervals
      ? [{ names: ["lower", "upper"], at: (row: number) => [intervals[row].lower, intervals[row].upper] }]
      : []),
    ...(flags.scores ? [scoreColumns(model, data, outputs, flags.positive)] : []),
    ...(flags.proba ? [probabilityColumns(model, data, outputs)] : []),
    ...(flags.contributions ? [contributionsFor(model, data, signOfScores(model, flags.positive))] : []),
  ];
  const order = flags.rank ? rankedRows(model, outputs, flags.positive) : [...outputs.predictions.keys()];
  printColumns(kept, added, order);
}

/** A prediction is a JSON array, which is also read back as a row's labels. */
function labelSetColumns(model: MultiLabelModel, data: Dataset, flags: PredictFlags): Columns[] {
  refuseForLabelSets(flags, ["coverage", "rank"]);
  const byLabel = (name: string, values: number[][]): Columns => ({
    names: model.classes.map((label) => `${name}(${label})`),
    at: (row) => values[row],
  });
  const sets = flags.top === undefined ? model.predict(data.X) : [];
  return [
    flags.top === undefined
      ? { names: ["prediction"], at: (row) => [JSON.stringify(sets[row])] }
      : topColumns(model, data, flags.top),
    ...(flags.scores ? [byLabel("score", model.classScores(data.X))] : []),
    ...(flags.proba ? [byLabel("p", model.predictProba(data.X))] : []),
    ...(flags.contributions ? [contributionsFor(model, data, 1)] : []),
  ];
}

function printColumns(kept: Columns, added: readonly Columns[], order: readonly number[]): void {
  const names = added.flatMap(({ names }) => names);
  const header = [...kept.names.map((name) => (names.includes(name) ? `${name} (input)` : name)), ...names];
  printCsv([header, ...order.map((row) => [kept, ...added].flatMap(({ at }) => Array.from(at(row))))]);
}

function keptColumns(data: Dataset, given: readonly string[] | undefined): Columns {
  const names = keptNames(data, given);
  const cells = given && data.cellsAsWritten?.(names);
  return { names, at: (row) => cells?.[row] ?? [] };
}

function topColumns(model: AnyModel, { X }: Dataset, k: number): Columns {
  if (!("predictTop" in model))
    throw new SvmError("NOT_AVAILABLE", `--top needs classes, and this is a ${model.kind} model.`);
  const best = model.predictTop(X, k);
  const places = Array.from({ length: Math.min(k, model.classes.length) }, (_, place) => place + 1);
  return {
    names: places.flatMap((place) => [place === 1 ? "prediction" : `prediction${place}`, `score${place}`]),
    at: (row) => best[row].flatMap(({ label, score }) => [label, score]),
  };
}

function intervalsOf(model: Model, { X }: Dataset, coverage: number): PredictionInterval[] {
  if (model.kind === "regressor") return model.predictInterval(X, { coverage });
  throw new SvmError(
    "NOT_AVAILABLE",
    `--coverage needs a regression trained with --intervals, and this is a ${model.kind} model.`,
  );
}

function scoreColumns(
  model: Model,
  { X }: Dataset,
  { decisions, probabilities }: ScoredPredictions,
  given: string | undefined,
): Columns {
  const sign = signOfScores(model, given);
  if (decisions) return { names: ["score"], at: (row) => [0 + sign * decisions[row]] };
  if (model.kind !== "classifier")
    throw new SvmError(
      "NOT_AVAILABLE",
      "--scores is for classes and outliers. A regression's prediction is its score.",
    );
  const scores = probabilities ?? model.classScores(X);
  return { names: model.classes.map((label) => `score(${label})`), at: (row) => scores[row] };
}

function probabilityColumns(model: Model, { X }: Dataset, { probabilities }: ScoredPredictions): Columns {
  if (model.kind !== "classifier")
    throw new SvmError(
      "NOT_AVAILABLE",
      `--proba needs a classifier trained with --probability, and this is a ${model.kind} model.`,
    );
  // A model without probabilities says how to get them.
  const chances = probabilities ?? model.predictProba(X);
  return { names: model.classes.map((label) => `p(${label})`), at: (row) => chances[row] };
}

/** Rows that tie keep their order. */
function rankedRows(model: Model, { predictions, decisions }: ScoredPredictions, given: string | undefined): number[] {
  const rows = [...predictions.keys()];
  if (model.kind === "regressor" && given === undefined)
    return rows.sort((a, b) => Number(predictions[b]) - Number(predictions[a]));
  if (!decisions)
    throw new SvmError(
      "NOT_AVAILABLE",
      "Only a model of two classes, or of outliers, can rank one class first. Sort by a column of --scores.",
    );
  const { positive, sign } = positiveOf(model, given);
  if (given === undefined && model.kind === "classifier")
    printMessage(`note: the rows most like ${JSON.stringify(positive)} come first. To change that, use --positive.`);
  return rows.sort((a, b) => sign * (decisions[b] - decisions[a]));
}

/** Unless a class is named, a one-class model's score is its decision, which is low for an outlier. */
function signOfScores(model: Model, given: string | undefined): number {
  const hasTwoClasses = model.kind === "classifier" && model.classes.length === 2;
  return hasTwoClasses || given !== undefined ? positiveOf(model, given).sign : 1;
}

/** The class that is looked for, and the sign of its decisions. */
function positiveOf(model: Model, given: string | undefined): { positive: Label; sign: number } {
  if (model.kind === "one-class") {
    const outlier = model.state.positive ?? -1;
    const positive = given === undefined || given === String(outlier) ? outlier : findPositive(given, [-1, 1]);
    return { positive, sign: positive === outlier || positive === -1 ? -1 : 1 };
  }
  const classes = model.kind === "classifier" ? model.classes : [];
  const own = model.kind === "classifier" ? (model.threshold?.positive ?? model.state.positive) : undefined;
  const positive = given === undefined ? (own ?? classes[1]) : findPositive(given, classes);
  return { positive, sign: positive === classes[1] ? 1 : -1 };
}
