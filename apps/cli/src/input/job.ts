// From the flags of `train` and `tune` to their data and their estimator. Whatever can be refused is, before any fit.

import {
  type Estimator,
  inferTask,
  LinearSVC,
  LinearSVR,
  MinMaxScaler,
  NuSVC,
  NuSVR,
  OneClassSVM,
  Perceptron,
  Pipeline,
  SGDClassifier,
  StandardScaler,
  SVC,
  SVR,
  SvmError,
  TableEncoder,
} from "@svm/core";
import { type Command, Option } from "commander";
import { checkHasTarget } from "../output/evaluation.js";
import { checkWritable } from "../output/files.js";
import { printWarnings } from "../output/terminal.js";
import { addDataFlags, toList } from "./data-flags.js";
import { byLines, type Dataset } from "./dataset.js";
import { checkOneStandardInput } from "./files.js";
import { trainingKernel } from "./kernel-data.js";
import { readDataFor } from "./model-data.js";
import { readTrainingData, type TableFlags, type TrainingData } from "./training-data.js";

const ESTIMATORS = {
  svc: SVC,
  "nu-svc": NuSVC,
  svr: SVR,
  "nu-svr": NuSVR,
  "one-class": OneClassSVM,
  "linear-svc": LinearSVC,
  "linear-svr": LinearSVR,
  sgd: SGDClassifier,
  perceptron: Perceptron,
};

export interface JobFlags extends TableFlags {
  readonly type?: keyof typeof ESTIMATORS;
  readonly scale?: "standard" | "minmax" | "none";
  readonly test?: string;
  readonly output?: string;
  readonly json?: boolean;
  readonly group?: string;
}

export type EstimatorOptions = Readonly<Record<string, unknown>>;

export interface Job {
  readonly data: TrainingData;
  readonly testData: Dataset | undefined;
  /** Whether the type was worked out from the target. */
  readonly isInferred: boolean;
  /** The pipeline, with more options on top of the flags'. */
  estimator(more?: EstimatorOptions): Estimator;
}

export function addJobFlags(command: Command): Command {
  command
    .argument("<data>", "CSV or LIBSVM text, plain or gzipped; - is standard input")
    .option("-o, --output <file>", "save the model here, as JSON")
    .option("--test <file>", "score the model on this file")
    .addOption(
      new Option("--type <name>", "the estimator (default: svc, or svr for a target of quantities)").choices(
        Object.keys(ESTIMATORS),
      ),
    )
    .addOption(
      new Option(
        "--scale <how>",
        "of each column; minmax maps to [-1, 1] (default: standard for CSV, else none)",
      ).choices(["standard", "minmax", "none"]),
    );
  return addDataFlags(command)
    .option("--categorical <columns>", "keep these as categories, even if they hold numbers", toList)
    .option("--numeric <columns>", "keep these as numbers, even if they look like identifiers", toList)
    .option("--fill <column=value>", "what stands in for a missing value", toList)
    .option("--no-scale-target", "take C and epsilon in the target's own units");
}

export function checkPaths(path: string, { test, output }: JobFlags): void {
  checkOneStandardInput(path, test);
  if (output !== undefined) checkWritable(output, [path, test]);
}

export async function openJob(path: string, flags: JobFlags, options: EstimatorOptions): Promise<Job> {
  const kind = flags.type && new ESTIMATORS[flags.type](options).kind;
  checkPaths(path, flags);
  const target = kind === "one-class" ? "none" : kind === "regressor" ? "numbers" : "any";
  const read = await readTrainingData(path, flags, {
    target,
    isBare: options.kernel === "precomputed",
    aside: flags.group,
  });
  const data = options.kernel === "precomputed" ? trainingKernel(read) : read;
  const type = flags.type ?? inferType(data);
  const encoder = data.encoding && new TableEncoder({ ...data.encoding, scale: flags.scale });
  const scalers = { standard: [new StandardScaler()], minmax: [new MinMaxScaler()], none: [] }[flags.scale ?? "none"];
  const estimator = (more?: EstimatorOptions): Estimator =>
    new Pipeline<Estimator>([...(encoder ? [encoder] : scalers), new ESTIMATORS[type]({ ...options, ...more })]);
  const isClassifier = estimator().kind === "classifier";
  if (isClassifier) checkClasses(data);

  const table = encoder && byLines(data, () => encoder.fit(data.X, { keepConstant: kind === "one-class" }).table);
  const classes = isClassifier ? [...new Set(data.y)].filter((label) => label !== null) : undefined;
  const expecting = {
    table: table ?? null,
    zeroBased: data.zeroBased ?? null,
    isKernel: options.kernel === "precomputed",
    classes,
    spelling: data.encoding?.dialect,
  };
  const testFlags = table ? { ...flags, ignore: undefined, target: undefined } : flags;
  const testData = flags.test === undefined ? undefined : await readDataFor(expecting, flags.test, testFlags);
  if (testData) checkHasTarget(testData, data.target);
  return { data, testData, isInferred: flags.type === undefined, estimator };
}

/** LIBSVM text often numbers hundreds of classes, so there only fractions mean a regression. */
function inferType({ y, columns }: Dataset): "svc" | "svr" {
  return inferTask(y) === "regression" && (columns || !y.every(Number.isInteger)) ? "svr" : "svc";
}

function checkClasses({ y, target }: Dataset): void {
  const count = new Set(y).size;
  if (count <= 30 || 2 * count <= y.length) return;
  const found = `${target === undefined ? "The label" : JSON.stringify(target)} has ${count} different values in ${y.length} rows, too many for classes`;
  if (target !== undefined)
    throw new SvmError("INVALID_DATA", `${found}. Choose another --target, or for quantities use --type svr.`);
  printWarnings([{ code: "MANY_CLASSES", message: `${found}. For quantities use --type svr.` }]);
}
