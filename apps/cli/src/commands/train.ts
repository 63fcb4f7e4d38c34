import {
  type Estimator,
  LinearSVC,
  LinearSVR,
  MinMaxScaler,
  NuSVC,
  NuSVR,
  OneClassSVM,
  Perceptron,
  Pipeline,
  SGDClassifier,
  StandardScaler,
  SVC,
  SVR,
  SvmError,
} from "@svm/core";
import type { LibsvmData } from "@svm/data";
import { Command, Option } from "commander";
import { checkOneStandardInput, indexBase, type RunFlags, readData } from "../input/files.js";
import { addEstimatorFlags, addRunFlags, givenFlags, toNumber, toNumbers } from "../input/flags.js";
import { evaluate, evaluationFacts } from "../output/evaluation.js";
import { checkWritable, writeOutput } from "../output/files.js";
import { withProgressBar } from "../output/progress-bar.js";
import { fitFacts, modelFacts } from "../output/summary.js";
import { type Fact, printFacts, printJson, printMessage } from "../output/terminal.js";
import { type StreamFlags, type Trained, trainOnStream } from "./train-stream.js";

const SCALERS = { standard: [new StandardScaler()], minmax: [new MinMaxScaler()], none: [] };

const ESTIMATORS = {
  svc: SVC,
  "nu-svc": NuSVC,
  svr: SVR,
  "nu-svr": NuSVR,
  "one-class": OneClassSVM,
  "linear-svc": LinearSVC,
  "linear-svr": LinearSVR,
  sgd: SGDClassifier,
  perceptron: Perceptron,
};

/** Any other flags are the estimator's options, which it checks. */
interface TrainFlags extends RunFlags, StreamFlags {
  readonly stream?: boolean;
  readonly type: keyof typeof ESTIMATORS;
  readonly scale: keyof typeof SCALERS;
  readonly test?: string;
  readonly output?: string;
  readonly json?: boolean;
}

export function trainCommand(): Command {
  const command = new Command("train")
    .description("fit a model to a data file")
    .argument("<data>", "LIBSVM text, plain or gzipped; - is standard input")
    .option("-o, --output <file>", "save the model here, as JSON")
    .option("--test <file>", "score the model on this file")
    .addOption(new Option("--type <name>", "the estimator").choices(Object.keys(ESTIMATORS)).default("svc"))
    .addOption(
      new Option("--scale <how>", "scale each column; minmax maps to [-1, 1]")
        .choices(Object.keys(SCALERS))
        .default("none"),
    )
    .option("--stream", "with --type sgd: read the data a batch at a time")
    .option("--classes <list>", "with --stream: every label, which spares a first reading", toNumbers)
    .option("--rows <n>", "with --stream: the number of rows, likewise", toNumber)
    .option("--json", "print { report, test } as JSON")
    .addHelpText(
      "after",
      "\nExample:\n  svm train train.svm -C 10 --gamma 0.5 --scale minmax --test test.svm -o model.json",
    );
  return addEstimatorFlags(addRunFlags(command)).action(train);
}

async function train(path: string, flags: TrainFlags, command: Command): Promise<void> {
  const { type, scale, test, output, json, zeroBased, oneBased, stream, classes, rows, ...rest } = flags;
  const options = givenFlags(rest, command);
  // Everything that can be refused is refused before the fit.
  const estimator = new Pipeline<Estimator>([...SCALERS[scale], new ESTIMATORS[type](options)]);
  if (stream ? type !== "sgd" || scale !== "none" : (classes ?? rows) !== undefined) {
    throw new SvmError(
      "INVALID_OPTION",
      "--stream needs --type sgd and no --scale, and --classes and --rows need --stream.",
    );
  }
  checkOneStandardInput(path, test);
  if (output !== undefined) checkWritable(output, [path, test]);
  const data = stream ? undefined : await readData(path, indexBase(flags));
  const readTest = async (base: boolean): Promise<LibsvmData | undefined> =>
    test === undefined ? undefined : readData(test, base);
  const earlyTest = data && (await readTest(data.zeroBased));

  const trained = await withProgressBar(async (onProgress): Promise<Trained> => {
    if (!data) return trainOnStream(path, options, { classes, rows, zeroBased: indexBase(flags) }, onProgress);
    const { X, y, zeroBased } = data;
    return { model: estimator.fit(X, y, { onProgress, zeroBased }), rows: X.rows, cols: X.cols, zeroBased };
  });
  const { model } = trained;
  for (const { code, message } of model.report.warnings) printMessage(`warning: ${message} [${code}]`);
  const testData = earlyTest ?? (await readTest(trained.zeroBased));
  const evaluation = testData && evaluate(model, testData);
  if (output !== undefined) writeOutput(output, `${JSON.stringify(model)}\n`);

  if (json) return printJson({ report: model.report, test: evaluation ?? null });
  const isKernelFit = !["linear-svc", "linear-svr", "sgd", "perceptron"].includes(type);
  const facts: Fact[] = [
    ["Data", `${trained.rows} rows, ${trained.cols} columns`],
    ...modelFacts(model, isKernelFit),
    ...fitFacts(model, isKernelFit, flags.threads),
  ];
  if (evaluation) facts.push(...evaluationFacts(evaluation).map(([name, value]): Fact => [`Test ${name}`, value]));
  printFacts([...facts, ["Model", output === undefined ? "not saved (add -o FILE)" : `saved to ${output}`]]);
}
