import { Command } from "commander";
import { addDataFlags, type DataFlags } from "../input/data-flags.js";
import { readModelAndData } from "../input/model-data.js";
import { detailFacts, evaluate, evaluationFacts, printClassTables } from "../output/evaluation.js";
import { printFacts, printJson } from "../terminal/print.js";

export function evaluateCommand(): Command {
  const command = new Command("evaluate")
    .description("score a model on labelled data")
    .argument("<model>", "a saved model")
    .argument("<data>", "CSV or LIBSVM text; - is standard input")
    .option("--json", "print the scores as JSON")
    .addHelpText("after", "\nExample:\n  svm evaluate model.json test.csv");
  return addDataFlags(command).action(
    async (modelPath: string, dataPath: string, flags: DataFlags & { json?: boolean }) => {
      const [model, data] = await readModelAndData(modelPath, dataPath, flags);
      const evaluation = evaluate(model, data);
      if (flags.json) return printJson(evaluation);
      printFacts([...evaluationFacts(evaluation), ...detailFacts(evaluation)]);
      if ("accuracy" in evaluation) printClassTables(evaluation);
    },
  );
}
