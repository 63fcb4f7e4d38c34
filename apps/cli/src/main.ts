import { SvmError } from "@svm/core";
import { Command, CommanderError } from "commander";
import manifest from "../package.json" with { type: "json" };
import { convertCommand } from "./commands/convert.js";
import { evaluateCommand } from "./commands/evaluate.js";
import { inspectCommand } from "./commands/inspect.js";
import { libsvmCommand } from "./commands/libsvm.js";
import { plotCommand } from "./commands/plot.js";
import { predictCommand } from "./commands/predict.js";
import { reduceCommand } from "./commands/reduce.js";
import { refitCommand } from "./commands/refit.js";
import { trainCommand } from "./commands/train.js";
import { tuneCommand } from "./commands/tune.js";
import { workerCommand } from "./commands/worker.js";
import { Interrupted } from "./interrupt.js";
import { currentRun, type Io, withRun } from "./io.js";
import { withFlags } from "./terminal/flag-names.js";
import { print, printMessage } from "./terminal/print.js";
import { withoutPasswords } from "./training/cluster.js";

const FAILED = 1;
const BAD_USAGE = 2;

function exitCodeOf(error: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_USAGE;
  if (error instanceof Interrupted) return error.exitCode;
  if (!(error instanceof SvmError)) {
    const kind = error instanceof RangeError ? "out of memory" : "unexpected failure";
    printMessage(`error: ${kind}: ${withoutPasswords(String(error))}`);
    return FAILED;
  }
  printMessage(`error: ${withoutPasswords(withFlags(error))} [${error.code}]`);
  return error.code === "INVALID_OPTION" || error.code === "UNKNOWN_OPTION" ? BAD_USAGE : FAILED;
}

function svmCommand(): Command {
  const program = new Command("svm")
    .description("Train, evaluate and run support vector machines.")
    .version(manifest.version)
    .showHelpAfterError("(add --help for usage)")
    .addHelpText("after", "\nExample:\n  svm tune penguins.csv --target species -o model.json")
    .configureOutput({
      writeOut: print,
      writeErr: (text) => currentRun().io.stderr.write(text),
      outputError: (message, write) => write(withoutPasswords(message)),
    })
    .exitOverride();
  for (const command of [
    trainCommand(),
    tuneCommand(),
    refitCommand(),
    predictCommand(),
    evaluateCommand(),
    inspectCommand(),
    plotCommand(),
    reduceCommand(),
    convertCommand(),
    libsvmCommand(program),
    workerCommand(),
  ]) {
    program.addCommand(command.copyInheritedSettings(program));
  }

  return program;
}

/** Runs the command whose words after "svm" are `argv`, and returns its exit code. */
export function main(argv: readonly string[], io: Io): Promise<number> {
  return withRun({ argv, io }, () =>
    svmCommand()
      .parseAsync(argv, { from: "user" })
      .then(() => 0, exitCodeOf),
  );
}
