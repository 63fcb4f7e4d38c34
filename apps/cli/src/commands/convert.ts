import { SvmError } from "@svm/core";
import { toOnnx } from "@svm/onnx";
import { Command, Option } from "commander";
import { readModel } from "../input/files.js";
import { checkWritable, serialise, writeOutput } from "../output/files.js";
import { printWarnings } from "../terminal/print.js";

interface ConvertFlags {
  readonly to: "libsvm" | "json" | "onnx";
  readonly inputType?: "float32" | "float64";
  readonly output: string;
  readonly zeroBased?: boolean;
}

export function convertCommand(): Command {
  return new Command("convert")
    .description("write a model in another format")
    .argument("<model>", "a saved model, a LIBSVM model file or an ONNX file; - is standard input")
    .addOption(
      new Option("--to <format>", "the format to write").choices(["libsvm", "json", "onnx"]).makeOptionMandatory(),
    )
    .requiredOption("-o, --output <file>", "the file to write")
    .addOption(
      new Option("--input-type <type>", "of an ONNX file's numbers (default: float32)").choices(["float32", "float64"]),
    )
    .option("--zero-based", "a LIBSVM model's indices count from 0, though none of them is 0")
    .addHelpText("after", "\nExample:\n  svm convert heart_scale.model --to json -o model.json")
    .action(convert);
}

async function convert(path: string, { to, output, zeroBased, inputType }: ConvertFlags): Promise<void> {
  if (inputType && to !== "onnx") throw new SvmError("INVALID_OPTION", "--input-type is for --to onnx.");
  checkWritable(output, [path]);
  const model = await readModel(path, undefined, zeroBased);
  if (to === "onnx") writeOutput(output, toOnnx(model, { inputType, onWarning: (each) => printWarnings([each]) }));
  else writeOutput(output, serialise(model, to === "libsvm" ? {} : undefined));
}
