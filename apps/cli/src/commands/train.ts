import { SvmError, trainModel, type Warning } from "@svm/core";
import type { Gpu } from "@svm/gpu";
import { Command } from "commander";
import { indexBase } from "../input/data-flags.js";
import { addEstimatorFlags, estimatorOptions, toNumber, toNumbers } from "../input/flags.js";
import { withGpu } from "../input/gpu.js";
import { readDataFor } from "../input/model-data.js";
import { flagOf } from "../terminal/flag-names.js";
import { printMessage, printWarnings } from "../terminal/print.js";
import { withProgressBar } from "../terminal/progress-bar.js";
import { addJobFlags, checkPaths, type EstimatorOptions, type JobFlags, namingFile, openJob } from "../training/job.js";
import { saveAndReport, type TrainingResult } from "../training/report.js";
import { type StreamFlags, trainOnStream } from "../training/stream.js";

interface TrainFlags extends JobFlags, StreamFlags {
  readonly stream?: boolean;
}

export function trainCommand(): Command {
  const command = new Command("train")
    .description("fit a model to a data file")
    .option("--json", "print { report, threshold, sure, test } as JSON")
    .option("--stream", "with --type sgd: read LIBSVM text a batch at a time")
    .option("--classes <list>", "with --stream: every label, which saves a first pass over the file", toNumbers)
    .option("--rows <n>", "with --stream: the number of rows, for the same reason", toNumber)
    .addHelpText(
      "after",
      "\nExamples:\n  svm train penguins.csv --target species -o model.json\n" +
        "  svm train train.svm -C 10 --gamma 0.5 --scale minmax --test test.svm -o model.json",
    );
  return addEstimatorFlags(addJobFlags(command)).action(async (path: string, flags: TrainFlags) => {
    const { stream, type, scale = "none", target, classes, rows } = flags;
    if (stream ? type !== "sgd" || scale !== "none" || target !== undefined : (classes ?? rows) !== undefined) {
      const rule = "--stream needs LIBSVM text, --type sgd and no --scale, and --classes and --rows need --stream.";
      throw new SvmError("INVALID_OPTION", rule);
    }
    const options = estimatorOptions(command);
    if (stream) return saveAndReport(await trainInBatches(path, flags, options), flags, undefined);
    await withGpu(flags, async (gpu) => saveAndReport(await train(path, flags, options, gpu), flags, gpu));
  });
}

async function train(
  path: string,
  flags: TrainFlags,
  options: EstimatorOptions,
  gpu: Gpu | undefined,
): Promise<TrainingResult> {
  const job = await openJob(path, flags, options);
  const hasFolds =
    options.intervals ??
    options.probability ??
    options.calibration ??
    flags.minRecall ??
    flags.minPrecision ??
    flags.minAccuracy;
  if (flags.time && !hasFolds)
    printMessage(
      "note: --time changes nothing here, since no rows are held out. To score on later rows, use svm tune.",
    );
  const onWarning = (warning: Warning): void => printWarnings([warning]);
  const { model, positive, threshold, notes } = await withProgressBar((onProgress) =>
    namingFile(path, () => trainModel(job.input, { ...job.options, holdOut: 0, gpu, onProgress, onWarning })),
  );
  return { ...job, model, positive, threshold, notes };
}

async function trainInBatches(path: string, flags: TrainFlags, options: EstimatorOptions): Promise<TrainingResult> {
  const unusable = (
    ["weight", "group", "time", "floor", "minRecall", "minPrecision", "minAccuracy", "gpu", "gpuMemoryMb"] as const
  ).find((name) => flags[name] !== undefined);
  if (unusable) throw new SvmError("INVALID_OPTION", `${flagOf(unusable)} does not apply to --stream.`);
  checkPaths(path, flags);
  const { model, ...data } = await withProgressBar((onProgress) =>
    trainOnStream(path, options, { ...flags, zeroBased: indexBase(flags) }, onProgress),
  );
  const testData = flags.test === undefined ? undefined : await readDataFor(model, flags.test, flags);
  return { model, data, testData, positive: flags.positive };
}
