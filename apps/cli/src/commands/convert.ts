import { type SaveOptions, SvmError, toBytes } from "@svm/core";
import { Command, Option } from "commander";
import { readModel } from "../input/files.js";
import { checkWritable, serialise, writeOutput } from "../output/files.js";
import { trainingRowsNote } from "../output/training-rows.js";
import { printMessage, printWarnings } from "../terminal/print.js";

interface ConvertFlags extends SaveOptions {
  readonly to: "libsvm" | "json" | "safetensors" | "onnx";
  readonly inputType?: "float32" | "float64";
  readonly output: string;
  readonly zeroBased?: boolean;
}

export function convertCommand(): Command {
  return new Command("convert")
    .description("write a model in another format")
    .argument("<model>", "a saved model, a LIBSVM model file or an ONNX file; - is standard input")
    .addOption(
      new Option("--to <format>", "the format to write")
        .choices(["libsvm", "json", "safetensors", "onnx"])
        .makeOptionMandatory(),
    )
    .requiredOption("-o, --output <file>", "the file to write")
    .addOption(
      new Option("--input-type <type>", "of an ONNX file's numbers (default: float32, if that is fine enough)").choices(
        ["float32", "float64"],
      ),
    )
    .option("--compact", "for json and safetensors: leave out what only explain and certify need")
    .option("--float32", "the same, and round the vectors, coefficients and weights to float32")
    .option("--zero-based", "a LIBSVM model's indices count from 0, though none of them is 0")
    .addHelpText("after", "\nExample:\n  svm convert heart_scale.model --to json -o model.json")
    .action(convert);
}

async function convert(path: string, flags: ConvertFlags): Promise<void> {
  const { to, output, zeroBased, inputType, compact, float32 } = flags;
  if ((compact || float32) && to !== "json" && to !== "safetensors")
    throw new SvmError("INVALID_OPTION", "--compact and --float32 are for --to json and --to safetensors.");
  if (inputType && to !== "onnx") throw new SvmError("INVALID_OPTION", "--input-type is for --to onnx.");
  checkWritable(output, [path]);
  const model = await readModel(path, undefined, zeroBased);
  if (to === "onnx") {
    const { toOnnx } = await import("@svm/onnx");
    await writeOutput(output, toOnnx(model, { inputType, onWarning: (each) => printWarnings([each]) }));
  } else if (to === "safetensors") await writeOutput(output, toBytes(model, { compact, float32 }));
  else await writeOutput(output, serialise(model, to === "libsvm" ? {} : undefined, { compact, float32 }));
  const note = trainingRowsNote(model, to === "onnx" || to === "libsvm" ? to : "own");
  if (note) printMessage(`note: ${note}`);
}
