import { SvmError } from "@svm/core";
import { Command } from "commander";
import { addDataFlags, type DataFlags } from "../input/data-flags.js";
import { withLineNumbers } from "../input/dataset.js";
import { readModelAndData } from "../input/model-data.js";
import { printCsv } from "../output/csv.js";
import { printWarnings } from "../terminal/print.js";

export function predictCommand(): Command {
  const command = new Command("predict")
    .description("print a prediction for each row, as CSV")
    .argument("<model>", "a saved model")
    .argument("<data>", "CSV or LIBSVM text, whose labels are ignored; - is standard input")
    .option("--proba", "add a column with the probability of each class")
    .addHelpText("after", "\nExample:\n  svm predict model.json new.csv > predictions.csv");
  return addDataFlags(command).action(predict);
}

async function predict(modelPath: string, dataPath: string, flags: DataFlags & { proba?: boolean }): Promise<void> {
  const [model, data] = await readModelAndData(modelPath, dataPath, flags);
  if (data.blankLine !== undefined) {
    const message = `Lines that hold no row, the first being line ${data.blankLine}, get no prediction, so later ones do not line up with the file.`;
    printWarnings([{ code: "SKIPPED_LINES", message }]);
  }
  if (!flags.proba)
    return printCsv(
      ["prediction"],
      withLineNumbers(data, () => model.predict(data.X)).map((prediction) => [prediction]),
    );
  if (model.kind !== "classifier") {
    throw new SvmError(
      "NOT_AVAILABLE",
      `--proba needs a classifier trained with --probability, and this is a ${model.kind} model.`,
    );
  }
  const { classes } = model;
  const chances = withLineNumbers(data, () => model.predictProba(data.X));
  // A LIBSVM file settles ties in its own order.
  const labels = model.libsvm ? model.predict(data.X) : chances.map((row) => classes[row.indexOf(Math.max(...row))]);
  const rows = chances.map((row, k) => [labels[k], ...row]);
  printCsv(["prediction", ...classes.map((label) => `p(${label})`)], rows);
}
