import { Command } from "commander";
import { type RunFlags, readModelAndData } from "../input/files.js";
import { addRunFlags } from "../input/flags.js";
import { evaluate, evaluationFacts } from "../output/evaluation.js";
import { printFacts, printJson } from "../output/terminal.js";

export function evaluateCommand(): Command {
  const command = new Command("evaluate")
    .description("score a model on labelled data")
    .argument("<model>", "a saved model")
    .argument("<data>", "LIBSVM text; - is standard input")
    .option("--json", "print the scores as JSON")
    .addHelpText("after", "\nExample:\n  svm evaluate model.json test.svm");
  return addRunFlags(command).action(
    async (modelPath: string, dataPath: string, flags: RunFlags & { json?: boolean }) => {
      const evaluation = evaluate(...(await readModelAndData(modelPath, dataPath, flags)));
      if (flags.json) printJson(evaluation);
      else printFacts(evaluationFacts(evaluation));
    },
  );
}
