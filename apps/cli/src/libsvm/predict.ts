import { formatGeneral, type LibsvmHeader, type Matrix, type Model, SvmError, toLibsvmModel } from "@svm/core";
import { checkOneStandardInput, openLibsvmModel, readLibsvmFor, readModelFile, withFileName } from "../input/files.js";
import { checkWritable, writeOutput } from "../output/files.js";
import { printMessage } from "../terminal/print.js";
import { type Arguments, type Program, upTo } from "./program.js";
import { countCorrect, laplaceLines, printLines, regressionLines } from "./results.js";

export const PREDICT: Program = {
  name: "predict",
  summary: "write a prediction for each row and print the score, as svm-predict does",
  files: ["DATA", "MODEL", "OUTPUT"],
  flags: [
    ["-b 0|1", "1 adds probabilities, and predicts the most probable class (default: 0)"],
    ["-q", "print no score"],
  ],
  example: "svm libsvm predict -b 1 test.scaled train.model predictions.txt",
  run: predict,
};

async function predict(given: Arguments): Promise<void> {
  const probability = given.number("-b", 0, upTo(1)) === 1;
  const isQuiet = given.values("-q") !== undefined;
  const [dataPath, modelPath, output] = given.files;
  checkOneStandardInput(dataPath, modelPath);
  checkWritable(output, [dataPath, modelPath]);
  const saved = await readModelFile(modelPath);
  const text = typeof saved === "string" ? saved : withFileName(modelPath, () => toLibsvmModel(saved as Model));
  // To LIBSVM an index is the same feature in every file, and 0 is an index like any other.
  const model = withFileName(modelPath, () => openLibsvmModel(text, { zeroBased: true, probability }));
  const { probabilityParameters } = model.libsvm as LibsvmHeader;
  if (probability && !probabilityParameters)
    throw new SvmError("NOT_AVAILABLE", `${modelPath} has no probabilities. Train with -b 1, or predict without it.`);
  if (!probability && !isQuiet && /^\s*prob/m.test(text))
    printMessage("note: the model has probabilities, which -b 1 would use.");

  const { X, y } = await readLibsvmFor(model, dataPath, true);
  if (y.length === 0) printMessage(`warning: ${dataPath} has no rows.`);
  const { predicted, lines } = probability && model.kind !== "regressor" ? withChances(model, X) : alone(model, X);
  await writeOutput(output, lines.map((line) => `${line}\n`).join(""));
  if (isQuiet) return;
  if (model.kind === "regressor") {
    if (probabilityParameters) printLines(...laplaceLines(probabilityParameters[0]));
    return printLines(...regressionLines(predicted, y).map((line) => `${line} (regression)`));
  }
  const correct = countCorrect(predicted, y);
  printLines(`Accuracy = ${formatGeneral((correct / y.length) * 100)}% (${correct}/${y.length}) (classification)`);
}

interface Output {
  readonly predicted: readonly number[];
  readonly lines: readonly string[];
}

function alone(model: Model, X: Matrix): Output {
  const predicted = X.rows > 0 ? model.predict(X).map(Number) : [];
  return { predicted, lines: predicted.map((value) => formatGeneral(value, 17)) };
}

function withChances(model: Exclude<Model, { kind: "regressor" }>, X: Matrix): Output {
  const { labels } = model.libsvm as LibsvmHeader;
  const isClassifier = model.kind === "classifier";
  const header = isClassifier ? `labels ${labels.join(" ")}` : "label normal outlier";
  if (X.rows === 0) return { predicted: [], lines: [header] };
  const places = isClassifier ? labels.map((label) => model.classes.indexOf(label)) : [0, 1];
  const chances = model.predictProba(X).map((row) => places.map((place) => row[place]));
  const predicted = isClassifier ? chances.map((row) => labels[row.indexOf(Math.max(...row))]) : model.predict(X);
  // A label is written with all its digits, since rounding to six could turn it into another label.
  const lines = chances.map((row, k) => [predicted[k], ...row.map((chance) => formatGeneral(chance))].join(" "));
  return { predicted, lines: [header, ...lines] };
}
