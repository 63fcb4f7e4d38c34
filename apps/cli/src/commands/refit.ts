import { refit, SvmError, type Warning } from "@svm/core";
import { Command } from "commander";
import { addDataFlags, DATA_FILE, type DataFlags } from "../input/data-flags.js";
import { checkHasTarget } from "../input/dataset.js";
import { addEstimatorFlags, estimatorOptions } from "../input/flags.js";
import { addGpuFlags, type GpuFlags, withGpu } from "../input/gpu.js";
import { readModelAndData } from "../input/model-data.js";
import { checkWritable } from "../output/files.js";
import { printWarnings } from "../terminal/print.js";
import { withProgressBar } from "../terminal/progress-bar.js";
import { namingFile } from "../training/job.js";
import { saveAndReport } from "../training/report.js";

interface RefitFlags extends DataFlags, GpuFlags {
  readonly output: string;
  readonly json?: boolean;
}

export function refitCommand(): Command {
  const command = new Command("refit")
    .description("fit a model again on new data, with the same columns and options")
    .argument("<model>", "a saved model")
    .argument("<data>", `all the rows to learn from: ${DATA_FILE}; - is standard input`)
    .requiredOption("-o, --output <file>", "save the new model here, which may be the old one's file")
    .option("--json", "print { report, sure } as JSON")
    .addHelpText(
      "after",
      "\nA flag of the model or the solver replaces the model's own option.\n" +
        "\nExample:\n  svm refit model.json this-week.csv -o model.json",
    );
  return addEstimatorFlags(addDataFlags(addGpuFlags(command))).action(
    (modelPath: string, dataPath: string, flags: RefitFlags) =>
      refitFile(modelPath, dataPath, flags, estimatorOptions(command)),
  );
}

async function refitFile(
  modelPath: string,
  dataPath: string,
  flags: RefitFlags,
  options: Record<string, unknown>,
): Promise<void> {
  checkWritable(flags.output, [dataPath, flags.labels]);
  const [old, data] = await readModelAndData(modelPath, dataPath, flags);
  if (old.table && flags.ignore)
    throw new SvmError("INVALID_OPTION", "A refit keeps the model's columns. To leave one out, use svm train.");
  if (old.kind !== "one-class") checkHasTarget(data, old.settings?.training?.target);
  const { X, y, zeroBased, groups, sampleWeight, lines } = data;
  const onWarning = (warning: Warning): void => printWarnings([warning]);
  await withGpu(flags, async (gpu) => {
    const model = await withProgressBar((onProgress) =>
      namingFile(dataPath, () =>
        refit(old, { X, y, zeroBased, groups, sampleWeight, lines }, { options, gpu, onProgress, onWarning }),
      ),
    );
    await saveAndReport({ model, data, testData: undefined, positive: undefined, isRefit: true }, flags, gpu);
  });
}
