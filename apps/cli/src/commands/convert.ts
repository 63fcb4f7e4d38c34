import { Command, Option } from "commander";
import { readModel } from "../input/files.js";
import { checkWritable, serialise, writeOutput } from "../output/files.js";

interface ConvertFlags {
  readonly to: "libsvm" | "json";
  readonly output: string;
  readonly zeroBased?: boolean;
}

export function convertCommand(): Command {
  return new Command("convert")
    .description("write a model as a LIBSVM model file, or as JSON")
    .argument("<model>", "a saved model or a LIBSVM model file; - is standard input")
    .addOption(new Option("--to <format>", "the format to write").choices(["libsvm", "json"]).makeOptionMandatory())
    .requiredOption("-o, --output <file>", "the file to write")
    .option("--zero-based", "a LIBSVM model's indices count from 0, though none of them is 0")
    .addHelpText("after", "\nExample:\n  svm convert heart_scale.model --to json -o model.json")
    .action(convert);
}

async function convert(path: string, { to, output, zeroBased }: ConvertFlags): Promise<void> {
  checkWritable(output, [path]);
  const model = await readModel(path, undefined, zeroBased);
  writeOutput(output, serialise(model, to === "libsvm" ? {} : undefined));
}
