import { SvmError } from "@svm/linalg";
import { Command, CommanderError } from "commander";
import manifest from "../package.json" with { type: "json" };
import { Interrupted } from "./interrupt.js";
import { currentRun, type Io, withRun } from "./io.js";
import { withFlags } from "./terminal/flag-names.js";
import { withoutPasswords } from "./terminal/passwords.js";
import { print, printMessage } from "./terminal/print.js";

const FAILED = 1;
const BAD_USAGE = 2;

const COMMANDS = new Map<string, (program: Command) => Promise<Command>>([
  ["train", async () => (await import("./commands/train.js")).trainCommand()],
  ["tune", async () => (await import("./commands/tune.js")).tuneCommand()],
  ["refit", async () => (await import("./commands/refit.js")).refitCommand()],
  ["predict", async () => (await import("./commands/predict.js")).predictCommand()],
  ["evaluate", async () => (await import("./commands/evaluate.js")).evaluateCommand()],
  ["inspect", async () => (await import("./commands/inspect.js")).inspectCommand()],
  ["plot", async () => (await import("./commands/plot.js")).plotCommand()],
  ["reduce", async () => (await import("./commands/reduce.js")).reduceCommand()],
  ["convert", async () => (await import("./commands/convert.js")).convertCommand()],
  ["libsvm", async (program) => (await import("./commands/libsvm.js")).libsvmCommand(program)],
  ["worker", async () => (await import("./commands/worker.js")).workerCommand()],
]);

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

async function svmCommand([first]: readonly string[]): Promise<Command> {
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
  // Only the help and a mistyped name need every command loaded.
  for (const [name, load] of COMMANDS)
    if (name === first || !COMMANDS.has(first))
      program.addCommand((await load(program)).copyInheritedSettings(program));
  return program;
}

/** Runs the command whose words after "svm" are `argv`, and returns its exit code. */
export function main(argv: readonly string[], io: Io): Promise<number> {
  return withRun({ argv, io }, () =>
    svmCommand(argv)
      .then((program) => program.parseAsync(argv, { from: "user" }))
      .then(() => 0, exitCodeOf),
  );
}
