import { Command } from "commander";
import { type RunFlags, readModelAndData } from "../input/files.js";
import { addRunFlags } from "../input/flags.js";
import { printCsv } from "../output/csv.js";

export function predictCommand(): Command {
  const command = new Command("predict")
    .description("print a prediction for each row, as CSV")
    .argument("<model>", "a saved model")
    .argument("<data>", "LIBSVM text, whose labels are ignored; - is standard input")
    .addHelpText("after", "\nExample:\n  svm predict model.json new.svm > predictions.csv");
  return addRunFlags(command).action(predict);
}

async function predict(modelPath: string, dataPath: string, flags: RunFlags): Promise<void> {
  const [model, { X }] = await readModelAndData(modelPath, dataPath, flags);
  printCsv(
    ["prediction"],
    Array.from(model.predict(X), (prediction) => [prediction]),
  );
}
