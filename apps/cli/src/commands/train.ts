import { type Estimator, MinMaxScaler, NuSVC, NuSVR, OneClassSVM, Pipeline, StandardScaler, SVC, SVR } from "@svm/core";
import { Command, Option } from "commander";
import { checkOneStandardInput, indexBase, type RunFlags, readData } from "../input/files.js";
import { addEstimatorFlags, addRunFlags } from "../input/flags.js";
import { evaluate, evaluationFacts } from "../output/evaluation.js";
import { checkWritable, writeOutput } from "../output/files.js";
import { withProgressBar } from "../output/progress-bar.js";
import { fitFacts, modelFacts } from "../output/summary.js";
import { type Fact, printFacts, printJson, printMessage } from "../output/terminal.js";

const SCALERS = { standard: [new StandardScaler()], minmax: [new MinMaxScaler()], none: [] };

const ESTIMATORS = { svc: SVC, "nu-svc": NuSVC, svr: SVR, "nu-svr": NuSVR, "one-class": OneClassSVM };

/** Any other flags are the estimator's options, which it checks. */
interface TrainFlags extends RunFlags {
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
    .option("--json", "print { report, test } as JSON")
    .addHelpText(
      "after",
      "\nExample:\n  svm train train.svm -C 10 --gamma 0.5 --scale minmax --test test.svm -o model.json",
    );
  return addEstimatorFlags(addRunFlags(command)).action(train);
}

async function train(path: string, flags: TrainFlags): Promise<void> {
  const { type, scale, test, output, json, zeroBased, oneBased, ...options } = flags;
  // Everything that can be refused is refused before the fit.
  const estimator = new Pipeline<Estimator>([...SCALERS[scale], new ESTIMATORS[type](options)]);
  checkOneStandardInput(path, test);
  if (output !== undefined) checkWritable(output, [path, test]);
  const data = await readData(path, indexBase(flags));
  const testData = test === undefined ? undefined : await readData(test, data.zeroBased);

  const model = withProgressBar((onProgress) =>
    estimator.fit(data.X, data.y, { onProgress, zeroBased: data.zeroBased }),
  );
  for (const { code, message } of model.report.warnings) printMessage(`warning: ${message} [${code}]`);
  const evaluation = testData && evaluate(model, testData);
  if (output !== undefined) writeOutput(output, `${JSON.stringify(model)}\n`);

  if (json) return printJson({ report: model.report, test: evaluation ?? null });
  const facts: Fact[] = [
    ["Data", `${data.X.rows} rows, ${data.X.cols} columns`],
    ...modelFacts(model),
    ...fitFacts(model, flags.threads),
  ];
  if (evaluation) facts.push(...evaluationFacts(evaluation).map(([name, value]): Fact => [`Test ${name}`, value]));
  printFacts([...facts, ["Model", output === undefined ? "not saved (add -o FILE)" : `saved to ${output}`]]);
}
