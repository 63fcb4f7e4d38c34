// From the flags of `train` and `tune` to the arguments of `trainModel`. Both files are read and checked before any fit.

import {
  type EstimatorName,
  inferTask,
  type LabelledRows,
  LinearSVC,
  LinearSVR,
  NuSVC,
  NuSVR,
  OneClassSVM,
  Perceptron,
  planTraining,
  SGDClassifier,
  SVC,
  SVR,
  SvmError,
  type Table,
  type TrainOptions,
} from "@svm/core";
import { givenSpelling, withDeclaredValues } from "@svm/table/internal";
import { type Command, Option } from "commander";
import { addDataFlags, DATA_FILE, toList } from "../input/data-flags.js";
import { checkHasTarget, type Dataset } from "../input/dataset.js";
import { checkOneStandardInput, readError } from "../input/files.js";
import { toNumber } from "../input/flags.js";
import { addGpuFlags, type GpuFlags } from "../input/gpu.js";
import { trainingKernel } from "../input/kernel-data.js";
import { readDataFor } from "../input/model-data.js";
import { fileOptions } from "../input/tables.js";
import { addTextFlags } from "../input/text-flags.js";
import { readTrainingData, type TableFlags, type TrainingData } from "../input/training-data.js";
import { checkWritable } from "../output/files.js";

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

export interface JobFlags extends TableFlags, GpuFlags {
  readonly type?: keyof typeof ESTIMATORS;
  readonly scale?: "standard" | "minmax" | "none" | "unit" | "rank";
  readonly test?: string;
  readonly testLabels?: string;
  readonly testSheet?: string;
  readonly output?: string;
  readonly json?: boolean;
  readonly positive?: string;
  readonly floor?: number | false;
  readonly minRecall?: number;
  readonly minPrecision?: number;
  readonly minAccuracy?: number;
  readonly seed?: number;
  readonly budget?: number;
}

export type EstimatorOptions = Readonly<Record<string, unknown>>;

export interface Job {
  readonly data: TrainingData;
  readonly testData: Dataset | undefined;
  readonly input: Table | LabelledRows;
  readonly options: TrainOptions;
}

export function addJobFlags(command: Command): Command {
  command
    .argument("<data>", `${DATA_FILE}, plain or gzipped; - is standard input`)
    .option("-o, --output <file>", "save the model here: as JSON, or as bytes if it is NAME.safetensors")
    .option("--test <file>", "score the model on this file")
    .option("--test-labels <file>", "the targets of a test file that is .npy")
    .option("--test-sheet <name>", "the sheet of a test file that is a workbook (default: as --sheet)")
    .addOption(
      new Option(
        "--type <name>",
        "the estimator (default: svc, or svr for quantities; for text, their linear forms)",
      ).choices(Object.keys(ESTIMATORS)),
    )
    .addOption(
      new Option(
        "--scale <how>",
        "of each column; rank is robust to skew; minmax maps to [-1, 1]; unit scales rows or vectors to length 1 (default: rank, or standard with a kernel option; for LIBSVM text, only if one column would drown the others)",
      ).choices(["rank", "standard", "minmax", "unit", "none"]),
    );
  command
    .option("--weight <column>", "how much each row counts in the fit; the column is not learned from")
    .option("--group <column>", "keep rows that agree in this column together in every split (default: repeating ids)")
    .option("--no-group", "split rows at random, even those of one id and copies of a row")
    .option(
      "--time <column>",
      "score only on rows later than those trained on (default: a date that the file is sorted by)",
    )
    .option("--no-time", "shuffle the rows, even if they are sorted by a date")
    .option(
      "--floor <value>",
      "the least that a regression predicts (default: 0, if the target is often 0 and never less)",
      toNumber,
    )
    .option("--no-floor", "let it predict less")
    .option(
      "--positive <label>",
      "the one of two classes that is looked for (default: the rarer), or the outliers' label",
    )
    .option("--min-recall <share>", "set a threshold that finds this share of that class, such as 0.9", toNumber)
    .option("--min-precision <share>", "set a threshold at which this share of its predictions is right", toNumber)
    .option("--min-accuracy <share>", "have predict mark as sure the rows that are right this often", toNumber);
  addDataFlags(addGpuFlags(command))
    .option("--categorical <columns>", "keep these as categories, even if they hold numbers", toList)
    .option("--numeric <columns>", "keep these as numbers, even if they look like identifiers", toList)
    .option("--fill <column=value>", "what stands in for a missing value", toList)
    .option("--no-scale-target", "take C and epsilon in the target's own units");
  return addTextFlags(command);
}

export function checkPaths(path: string, { test, labels, testLabels, output }: JobFlags): void {
  if (testLabels !== undefined && test === undefined)
    throw new SvmError("INVALID_OPTION", "--test-labels needs --test.");
  checkOneStandardInput(path, test, labels, testLabels);
  if (output !== undefined) checkWritable(output, [path, test, labels, testLabels]);
}

export async function openJob(path: string, flags: JobFlags, fixed: EstimatorOptions): Promise<Job> {
  const chosen = flags.type && new ESTIMATORS[flags.type](fixed);
  checkPaths(path, flags);
  const isKernel = fixed.kernel === "precomputed";
  const target = chosen?.kind === "one-class" ? "none" : chosen?.kind === "regressor" ? "numbers" : "any";
  const read = await readTrainingData(path, flags, { target, isKernel });
  const data = isKernel ? trainingKernel(read) : read;
  // A kernel in CSV reaches the library as bare rows, where whole numbers would always be classes.
  const isKernelRegression = isKernel && data.columns !== undefined && inferTask(data.y) === "regression";
  const estimator: EstimatorName | undefined = chosen?.name ?? (isKernelRegression ? "SVR" : undefined);
  const scale = flags.scale ?? data.tableOptions?.scale;
  const { positive, minRecall, minPrecision, minAccuracy, seed, floor } = flags;
  const options: TrainOptions = {
    ...data.tableOptions,
    // These three can be turned off for any form of data.
    ...(flags.group === false && { group: false }),
    ...(flags.time === false && { orderBy: false }),
    ...(flags.scaleTarget === false && { scaleTarget: false }),
    estimator,
    options: fixed,
    scale,
    positive,
    minRecall,
    minPrecision,
    minAccuracy,
    seed,
    floor,
  };
  const { X, y, zeroBased, groups, sampleWeight } = data;
  const input = data.table ?? { X, y, zeroBased, groups, sampleWeight };
  if (flags.test === undefined) return { data, testData: undefined, input, options };

  const search = flags.budget === undefined ? undefined : { budget: flags.budget };
  const plan = await namingFile(path, async () => planTraining(input, { ...options, search }));
  const { table, classes } = plan;
  const expected = {
    table,
    classes,
    hasSets: plan.estimator.kind === "multi-label",
    isKernel,
    zeroBased: zeroBased ?? null,
    spelling: givenSpelling({
      dialect: data.table?.dialect,
      ...withDeclaredValues(fileOptions(flags), data.table?.categories?.values() ?? []),
    }),
  };
  const testFlags = table ? { ...flags, ignore: undefined, target: undefined } : flags;
  const testData = await readDataFor(expected, flags.test, {
    ...testFlags,
    labels: flags.testLabels,
    sheet: flags.testSheet ?? flags.sheet,
  });
  checkHasTarget(testData, data.target);
  return { data, testData, input, options };
}

/** Adds the file's name to an error about one of its lines. */
export function namingFile<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  return work().catch((error) => {
    throw error instanceof SvmError && error.line !== undefined ? readError(path, error) : error;
  });
}
