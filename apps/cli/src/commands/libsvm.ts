import { Command } from "commander";
import { PREDICT } from "../libsvm/predict.js";
import { flagHelp, readArguments } from "../libsvm/program.js";
import { SCALE } from "../libsvm/scale.js";
import { TRAIN } from "../libsvm/train.js";

export function libsvmCommand(parent: Command): Command {
  // Before its own commands are added, since they inherit these settings from it.
  const command = new Command("libsvm")
    .copyInheritedSettings(parent)
    .description("stand in for svm-train, svm-predict and svm-scale, with their flags and files")
    .addHelpText("after", "\nExample:\n  svm libsvm train -c 2 -g 2 train.scaled");
  for (const program of [TRAIN, PREDICT, SCALE]) {
    command
      .command(program.name)
      .description(program.summary)
      .usage(`[flags] ${program.files.join(" ")}`)
      // Commander can parse neither -w1 nor -y with its two values, and would take -h for help.
      .helpOption("--help", "show this help")
      .allowUnknownOption()
      .allowExcessArguments()
      .addHelpText(
        "after",
        `\nFlags, which come before the files:\n${flagHelp(program)}\n\nExample:\n  ${program.example}`,
      )
      .action((_options: object, { args }: Command) => program.run(readArguments(program, args)));
  }
  return command;
}
