import { SvmError } from "@svm/core";
import { Command } from "commander";
import { addDataFlags, DATA_FILE, type DataFlags } from "../input/data-flags.js";
import { readModelAndData } from "../input/model-data.js";
import { checkWritable, writeOutput } from "../output/files.js";
import { sceneOf } from "../plot/scene.js";
import { printFacts } from "../terminal/print.js";

export function plotCommand(): Command {
  const command = new Command("plot")
    .description("draw a model's boundary, margins and support vectors over the data")
    .argument("<model>", "a saved model")
    .argument("<data>", `${DATA_FILE}; - is standard input`)
    .requiredOption("-o, --output <file>", "write the picture here, as SVG")
    .addHelpText("after", "\nExample:\n  svm plot model.json penguins.csv -o boundary.svg");
  return addDataFlags(command).action(
    async (modelPath: string, dataPath: string, flags: DataFlags & { output: string }) => {
      checkWritable(flags.output, [modelPath, dataPath, flags.labels]);
      const [model, data] = await readModelAndData(modelPath, dataPath, flags);
      if (model.kind === "multi-label")
        throw new SvmError("NOT_AVAILABLE", "A multi-label model has no one boundary to draw.");
      if (model.kernel.type === "precomputed")
        throw new SvmError(
          "NOT_AVAILABLE",
          "A precomputed kernel has no space of features to draw. Plot a model of the features.",
        );
      const scene = sceneOf(model, data);
      // The charting library takes longer to load than most commands take to run.
      const { drawScene } = await import("../plot/draw.js");
      await writeOutput(flags.output, drawScene(scene));
      printFacts([["Plot", `saved to ${flags.output}`], ...scene.notes.map((note) => ["Note", note] as const)]);
    },
  );
}
