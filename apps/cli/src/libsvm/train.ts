import { basename } from "node:path";
import { formatGeneral, SvmError } from "@svm/core";
import type { LibsvmData } from "@svm/data";
import { numberRule } from "@svm/linalg";
import { readData, withFileName } from "../input/files.js";
import { serialNumbers } from "../input/serial-numbers.js";
import { checkWritable, serialise, writeOutput } from "../output/files.js";
import { trainingRowsNote } from "../output/training-rows.js";
import { printMessage, printWarnings } from "../terminal/print.js";
import { type Fitted, fit, heldOutPredictions } from "./fit.js";
import { densityMarks, laplaceScale, MARKS_PER_SIDE } from "./probability.js";
import { type Arguments, badUsage, type Program } from "./program.js";
import { countCorrect, laplaceLines, printLines, regressionLines } from "./results.js";
import { isClassification, isRegression, isWeighted, readSettings, type Settings } from "./settings.js";

export const TRAIN: Program = {
  name: "train",
  summary: "fit a model as svm-train does; by default it is saved here, as DATA.model",
  files: ["DATA", "[MODEL]"],
  flags: [
    ["-s TYPE", "0 C-SVC (default), 1 nu-SVC, 2 one-class, 3 epsilon-SVR, 4 nu-SVR"],
    ["-t KERNEL", "0 linear, 1 polynomial, 2 RBF (default), 3 sigmoid, 4 precomputed"],
    ["-d DEGREE", "of the polynomial kernel (default: 3)"],
    ["-g GAMMA", "of the polynomial, RBF and sigmoid kernels (default: 1 / the largest index)"],
    ["-r COEF0", "of the polynomial and sigmoid kernels (default: 0)"],
    ["-c C", "the price of slack, for types 0, 3 and 4 (default: 1)"],
    ["-n NU", "for types 1, 2 and 4 (default: 0.5)"],
    ["-p EPSILON", "the half width of type 3's tube (default: 0.1)"],
    ["-m MB", "for cached kernel values (default: 100)"],
    ["-e TOL", "the worst KKT violation (default: 0.001)"],
    ["-h 0|1", "accepted, but the solver decides when to shrink"],
    ["-b 0|1", "1 adds probabilities to the model (default: 0)"],
    ["-wLABEL WEIGHT", "multiplies C for one class of type 0, as in -w-1 5"],
    ["-v FOLDS", "print a cross-validated score, and save no model"],
    ["-q", "print nothing about the fit, unless it is unfinished"],
  ],
  example: "svm libsvm train -c 2 -g 2 -b 1 train.scaled train.model",
  run: train,
};

const FOLDS = numberRule("a whole number ≥ 2", (value) => Number.isInteger(value) && value >= 2);
const LAPLACE_FOLDS = 5;

async function train(given: Arguments): Promise<void> {
  const requested = readSettings(given);
  const folds = given.number("-v", 0, FOLDS);
  const [path, output = `${basename(path)}.model`] = given.files;
  if (folds === 0) {
    if (path === "-" && given.files.length === 1)
      throw badUsage("Standard input has no name to give the model. Add MODEL.");
    checkWritable(output, [path]);
  }
  const data = await readData(path, requested.kernel === "precomputed" ? true : undefined);
  const serials = requested.kernel === "precomputed" && withFileName(path, () => serialNumbers(data.X));
  const largestIndex = data.X.cols - (data.zeroBased ? 1 : 0);
  const settings = { ...requested, gamma: requested.gamma || 1 / Math.max(largestIndex, 1) };
  const found = isClassification(settings.svmType) ? withFileName(path, () => labelOrder(data.y)) : [];
  const labels = found.filter((label) => isWeighted(settings, label));
  warnOfLabels(settings, found);
  if (folds > 0) return crossValidate(settings, data, folds);

  const fitted = await fit(settings, data);
  const probabilityParameters = settings.probability ? await parametersOf(settings, data, fitted) : null;
  const text = serialise(fitted.model, { svmType: settings.svmType, labels, probabilityParameters });
  // The model numbers the rows as they came, and the file may have numbered them otherwise.
  await writeOutput(
    output,
    serials ? text.replace(/ 0:(\S+)/g, (_, place) => ` 0:${serials[Number(place) - 1]}`) : text,
  );

  const report = labels.length === 1 ? undefined : fitted.model.report;
  const isQuiet = given.values("-q") !== undefined;
  if (report && !(isQuiet && report.converged)) printWarnings(report.warnings);
  if (isQuiet) return;
  const note = trainingRowsNote(fitted.model, "libsvm");
  if (note) printMessage(`note: ${note}`);
  if (report?.converged) printLines(`optimization finished, #iter = ${report.iterations}`);
  printLines(`Total nSV = ${/^total_sv (\d+)/m.exec(text)?.[1]}`);
  if (probabilityParameters && isRegression(settings.svmType)) printLines(...laplaceLines(probabilityParameters[0]));
}

/** As they first appear, except that +1 comes before −1 where they are the only two. */
function labelOrder(y: readonly number[]): number[] {
  const row = y.findIndex((label) => (label | 0) !== label);
  if (row >= 0) {
    const found = `row ${row}: a class's label must be a 32-bit whole number, got ${y[row]}`;
    throw new SvmError("INVALID_FILE", `${found}. For a regression, use -s 3 or -s 4.`);
  }
  const labels = [...new Set(y)];
  return labels.length === 2 && labels[0] === -1 && labels[1] === 1 ? [1, -1] : labels;
}

function warnOfLabels({ svmType, classWeights }: Settings, labels: readonly number[]): void {
  if (labels.length === 1)
    printMessage(`warning: every row has the label ${labels[0]}, so the model can predict no other.`);
  for (const label of classWeights.keys()) {
    if (svmType !== "c_svc") printMessage(`warning: -w${label} has no effect, as only -s 0 weighs classes.`);
    else if (!labels.includes(label)) printMessage(`warning: -w${label} has no effect, as no row has that label.`);
  }
}

/** There are at most as many folds as rows. */
function foldsFor({ y }: LibsvmData, folds: number): number {
  if (y.length >= 2) return Math.min(folds, y.length);
  throw new SvmError("INVALID_DATA", "Cross-validation needs at least 2 rows, got 1.");
}

async function crossValidate(settings: Settings, data: LibsvmData, requested: number): Promise<void> {
  const { y } = data;
  const folds = foldsFor(data, requested);
  if (folds < requested)
    printMessage(`warning: ${y.length} rows cannot fill ${requested} folds, so each row is a fold.`);
  const predicted = await heldOutPredictions(settings, data, folds);
  const lines = isRegression(settings.svmType)
    ? regressionLines(predicted, y)
    : [`Accuracy = ${formatGeneral((100 * countCorrect(predicted, y)) / y.length)}%`];
  printLines(...lines.map((line) => `Cross Validation ${line}`));
}

async function parametersOf(
  settings: Settings,
  data: LibsvmData,
  { model, inputOf }: Fitted,
): Promise<number[] | null> {
  if (model.kind === "classifier") return [];
  if (model.kind === "regressor")
    return [laplaceScale(await heldOutPredictions(settings, data, foldsFor(data, LAPLACE_FOLDS)), data.y)];
  const marks = densityMarks(model.decisionFunction(inputOf(data.X)));
  if (!marks)
    printMessage(`warning: the model has no probabilities, which need ${MARKS_PER_SIDE} inliers and as many outliers.`);
  return marks;
}
