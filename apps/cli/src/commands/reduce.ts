import { type ReduceOptions, reduceModel, supportCount } from "@svm/core";
import { Command } from "commander";
import { addDataFlags, DATA_FILE, type DataFlags } from "../input/data-flags.js";
import { toNumber } from "../input/flags.js";
import { readModelAndData } from "../input/model-data.js";
import { checkWritable, writeModel } from "../output/files.js";
import { fitFacts } from "../output/summary.js";
import { trainingRowsNote } from "../output/training-rows.js";
import { printFacts, printJson, printWarnings } from "../terminal/print.js";

interface ReduceFlags extends DataFlags, ReduceOptions {
  readonly output: string;
  readonly json?: boolean;
}

export function reduceCommand(): Command {
  const command = new Command("reduce")
    .description("replace a model's support vectors by a few new ones that decide nearly the same")
    .argument("<model>", "a saved model with a built-in kernel")
    .argument("<data>", `rows like those that it will see, with or without labels: ${DATA_FILE}`)
    .requiredOption("--vectors <n>", "the most vectors that the new model may have", toNumber)
    .requiredOption("-o, --output <file>", "save the model here: as JSON, or as bytes if it is NAME.safetensors")
    .option("--iterations <n>", "steps of gradient descent on the vectors (default: 200 to 4000)", toNumber)
    .option("--seed <n>", "for the rows that are set aside, and the descent (default: 0)", toNumber)
    .option("--json", "print { supportVectors, vectors, report } as JSON")
    .addHelpText("after", "\nExample:\n  svm reduce model.json train.csv --vectors 200 -o small.safetensors");
  return addDataFlags(command).action(reduce);
}

async function reduce(modelPath: string, dataPath: string, flags: ReduceFlags): Promise<void> {
  const { output, vectors, iterations, seed } = flags;
  checkWritable(output, [modelPath, dataPath, flags.labels]);
  const [model, data] = await readModelAndData(modelPath, dataPath, flags);
  const reduced = reduceModel(model, data.X, { vectors, iterations, seed });
  await writeModel(output, reduced);
  printWarnings(reduced.report.warnings);
  const before = supportCount(model);
  const after = supportCount(reduced);
  // A model that had few enough vectors is saved as it was.
  const note = trainingRowsNote(reduced);
  if (flags.json) return printJson({ supportVectors: before, vectors: after, report: reduced.report, note });
  printFacts([
    ["Vectors", `${after}, from ${before}`],
    ...fitFacts(reduced),
    ...(note ? [["Note", note] as const] : []),
  ]);
}
