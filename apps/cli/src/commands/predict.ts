import { SvmError } from "@svm/core";
import { Command } from "commander";
import { type RunFlags, readModelAndData } from "../input/files.js";
import { addRunFlags } from "../input/flags.js";
import { printCsv } from "../output/csv.js";

export function predictCommand(): Command {
  const command = new Command("predict")
    .description("print a prediction for each row, as CSV")
    .argument("<model>", "a saved model")
    .argument("<data>", "LIBSVM text, whose labels are ignored; - is standard input")
    .option("--proba", "add a column with the probability of each class")
    .addHelpText("after", "\nExample:\n  svm predict model.json new.svm > predictions.csv");
  return addRunFlags(command).action(predict);
}

async function predict(modelPath: string, dataPath: string, flags: RunFlags & { proba?: boolean }): Promise<void> {
  const [model, { X }] = await readModelAndData(modelPath, dataPath, flags);
  if (!flags.proba)
    return printCsv(
      ["prediction"],
      model.predict(X).map((prediction) => [prediction]),
    );
  if (model.kind !== "classifier") {
    throw new SvmError(
      "NOT_AVAILABLE",
      `--proba needs a classifier trained with --probability, and this is a ${model.kind} model.`,
    );
  }
  const { classes } = model;
  const rows = model.predictProba(X).map((chances) => [classes[chances.indexOf(Math.max(...chances))], ...chances]);
  printCsv(["prediction", ...classes.map((label) => `p(${label})`)], rows);
}
