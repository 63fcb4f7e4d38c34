import { SvmError } from "@svm/core";
import { Command } from "commander";
import { indexBase } from "../input/data-flags.js";
import { byLines } from "../input/dataset.js";
import { addEstimatorFlags, estimatorOptions, toNumber, toNumbers } from "../input/flags.js";
import { addJobFlags, checkPaths, type EstimatorOptions, type JobFlags, openJob } from "../input/job.js";
import { readDataFor } from "../input/model-data.js";
import { evaluate } from "../output/evaluation.js";
import { type Outcome, saveAndReport } from "../output/outcome.js";
import { withProgressBar } from "../output/progress-bar.js";
import { type StreamFlags, trainOnStream } from "./train-stream.js";

interface TrainFlags extends JobFlags, StreamFlags {
  readonly stream?: boolean;
}

export function trainCommand(): Command {
  const command = new Command("train")
    .description("fit a model to a data file")
    .option("--json", "print { report, test } as JSON")
    .option("--stream", "with --type sgd: read LIBSVM text a batch at a time")
    .option("--classes <list>", "with --stream: every label, which spares a first reading", toNumbers)
    .option("--rows <n>", "with --stream: the number of rows, likewise", toNumber)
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
    const outcome = await (stream ? trainInBatches : train)(path, flags, estimatorOptions(command));
    saveAndReport(outcome, flags);
  });
}

async function train(path: string, flags: TrainFlags, options: EstimatorOptions): Promise<Outcome> {
  const { data, testData, isInferred, estimator } = await openJob(path, flags, options);
  const model = await withProgressBar(async (onProgress) =>
    byLines(data, () => estimator().fit(data.X, data.y, { onProgress, zeroBased: data.zeroBased })),
  );
  return { model, data, isInferred, score: testData && (() => evaluate(model, testData)) };
}

async function trainInBatches(path: string, flags: TrainFlags, options: EstimatorOptions): Promise<Outcome> {
  checkPaths(path, flags);
  const { model, ...data } = await withProgressBar((onProgress) =>
    trainOnStream(path, options, { ...flags, zeroBased: indexBase(flags) }, onProgress),
  );
  const testData = flags.test === undefined ? undefined : await readDataFor(model, flags.test, flags);
  return { model, data, isInferred: false, score: testData && (() => evaluate(model, testData)) };
}
