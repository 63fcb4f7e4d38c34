// The settings of a model that has none, as far as its state shows them.

import type { Step, TableEncoderOptions, TextVectorizerOptions } from "@svm/features";
import { TableEncoding, TextEncoding } from "@svm/features";
import type { TextState } from "@svm/features/internal";
import { largestMagnitude, type Remedy, remedy, SvmError, storedValues, sum, type Warning, warning } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import type { AnyModel, ModelState, Settings } from "@svm/model";
import { pairAt, positiveClass } from "@svm/model/internal";

type Options = Settings["options"];

/** `given` are the estimator's options that the caller supplies. */
export function recoverSettings(model: AnyModel, given: Options, warn: (warnings: Warning[]) => void): Settings {
  const { state, table } = model;
  if (state.origin.type !== "fit" && state.steps.length > 0)
    throw lacking("what its steps were fitted with, since it was imported", remedy("Train a new model"));
  const assumed = ["the default tol and seed"];
  const weightColumn = table?.find((column) => column.type === "ignore" && column.reason === "weight");
  const classWeight = weightColumn ? undefined : classWeightOf(state);
  const hasWeights = state.rowWeights?.some((weight) => weight !== 0 && weight !== 1);
  if (weightColumn || !state.hasRows || state.kind === "multi-label") assumed.push("no class weights");
  if (state.kind === "classifier" && state.threshold) assumed.push("the same threshold");
  if (table) assumed.push("the median for a missing number");
  const { estimator, options } = estimatorOf(state, given);
  const steps = state.steps.map((step) => stepOf(step, state, assumed));
  const finding = `The model does not record how it was made, so its settings come from what it holds. These are assumed: ${assumed.join(", ")}.`;
  warn([warning("SETTINGS_RECOVERED", finding, remedy("If they are wrong, train a new model"))]);
  return {
    estimator,
    options: {
      ...options,
      ...(state.machines.fields.sigmoid && { probability: true }),
      ...(state.kind === "regressor" && state.intervals && { intervals: true }),
      ...(classWeight && { classWeight }),
      // Before format 5, probabilities followed the class weights.
      ...(classWeight &&
        state.machines.fields.sigmoid &&
        !("byDecision" in state && state.byDecision) && { calibration: "weighted" }),
    },
    steps,
    lists: hasWeights && !weightColumn && !classWeight ? ["sampleWeight"] : undefined,
    training: table ? { floor: (state.kind === "regressor" ? state.floor : undefined) ?? false } : undefined,
  };
}

function lacking(what: string, ...remedies: Remedy[]): SvmError {
  return new SvmError("NOT_AVAILABLE", `The model cannot be refitted as it is: it does not record ${what}.`, remedies);
}

function estimatorOf(state: ModelState, given: Options): Pick<Settings, "estimator" | "options"> {
  const { kind, kernel, machines, report, rowWeights, trainingRows } = state;
  const { C: costs, epsilon, total } = machines.fields;
  if (/sgd|perceptron/.test(report.solver))
    throw lacking(`the options of its solver (${report.solver})`, remedy("Train a new model"));
  const isRegression = kind === "regressor";
  const needs = (name: string, value: number): Options => {
    if (!Number.isNaN(value) || given[name] !== undefined) return { [name]: value };
    throw lacking(name, remedy("Give it among the options", name));
  };
  const { type, ...parameters } = kernel;
  const own = type === "function" ? {} : "kernels" in kernel ? { kernel } : { kernel: type, ...parameters };
  if (kind === "one-class") {
    const nu = state.origin.type === "fit" ? total[0] / (rowWeights ? sum(rowWeights) : trainingRows) : NaN;
    return { estimator: "OneClassSVM", options: { ...own, ...needs("nu", nu) } };
  }
  // A ν classifier keeps the C that is equivalent on its rows, which differs from one pair of classes to the next.
  const isNu =
    given.nu !== undefined ||
    (state.origin.type === "libsvm" && state.origin.header.svmType.startsWith("nu")) ||
    (kind === "classifier" && given.C === undefined && costs.some((C) => !Object.is(C, costs[0])));
  if (isNu && !isRegression) return { estimator: "NuSVC", options: { ...own, ...needs("nu", NaN) } };
  const C = needs("C", costs[0]);
  if (isNu) return { estimator: "NuSVR", options: { ...own, ...C, ...needs("nu", NaN) } };
  const primal = isRegression ? { ...C, ...needs("epsilon", epsilon[0]) } : C;
  if (state.form !== "linear") return { estimator: isRegression ? "SVR" : "SVC", options: { ...own, ...primal } };
  const { intercept = "free", ...objective } = state.objective ?? {};
  return {
    estimator: isRegression ? "LinearSVR" : "LinearSVC",
    options: {
      ...primal,
      ...objective,
      fitIntercept: intercept !== "none",
      penalizeIntercept: intercept === "penalized",
    },
  };
}

/** Each class's weight, if that explains the weights of all the rows. A support vector's sign tells its class. */
function classWeightOf(state: ModelState): "balanced" | [Label, number][] | undefined {
  const { rowWeights, supportIndices, machines } = state;
  if (state.kind !== "classifier" || !rowWeights?.some((weight) => weight !== 0 && weight !== 1)) return undefined;
  const { length } = state.classes;
  const weights = new Array<number>(length).fill(1);
  for (let index = 0; index < machines.length; index++) {
    const { support, coef } = machines.at(index);
    const isRest = state.form === "linear" && length > 2;
    const [negative, positive] = isRest ? [undefined, positiveClass(index, length)] : pairAt(index, length);
    for (const [k, vector] of support.entries()) {
      const code = coef[k] > 0 ? positive : negative;
      if (code !== undefined) weights[code] = rowWeights[supportIndices[vector]];
    }
  }
  const known = new Set([0, ...weights]);
  if (!rowWeights.every((weight) => known.has(weight))) return undefined;
  const fairShare = rowWeights.filter((weight) => weight > 0).length / length;
  const isFair = (weight: number): boolean => {
    const share =
      sum(rowWeights.filter((other) => other === weight)) / weights.filter((other) => other === weight).length;
    return Math.abs(share - fairShare) < 1e-6 * fairShare;
  };
  return weights.every(isFair) ? "balanced" : state.classes.map((label, code) => [label, weights[code]]);
}

function stepOf(step: Step, state: ModelState, assumed: string[]): Settings["steps"][number] {
  if (step instanceof TableEncoding) return { name: "TableEncoder", options: { ...tableOptionsOf(step) } };
  if (step instanceof TextEncoding) return { name: "TextVectorizer", options: { ...textOptionsOf(step) } };
  const { type, kernel, seed } = step.toJSON();
  const components = step.outputWidth;
  if (type === "unit") return { name: "Normalizer", options: {} };
  if (type === "nystroem") return { name: "Nystroem", options: { kernel, components } };
  if (type === "fourier") {
    const { type: name, gamma } = kernel as { type: string; gamma: number };
    return { name: "RandomFourierFeatures", options: { kernel: name, gamma, components, seed } };
  }
  // Both scalers are saved alike, but only one keeps every training row within ±1.
  const values =
    state.form === "kernel" && step === state.steps.at(-1) ? storedValues(state.supportVectors) : undefined;
  const isMinMax = values !== undefined && largestMagnitude(values) <= 1 + 1e-6;
  assumed.push(isMinMax ? "min-max scaling" : "standard scaling");
  if (!isMinMax) return { name: "StandardScaler", options: {} };
  return { name: "MinMaxScaler", options: { range: [values.some((value) => value < -1e-6) ? -1 : 0, 1] } };
}

/** C and ε are saved in the target's own units. */
function tableOptionsOf({ table, spelling, texts, contrasts }: TableEncoding): TableEncoderOptions {
  const quantities = table.filter((column) => "centre" in column);
  const varying = quantities.filter(({ range = [0, 1] }) => range[0] < range[1]);
  const scales = {
    rank: quantities.some(({ ranks, cycles }) => ranks ?? cycles),
    unit: table.some((column) => column.type === "vector" && column.unitLength),
    standard: varying.length === 0,
    none: varying.every(({ centre, spread }) => centre === 0 && spread === 1),
    minmax: varying.every(({ spread, range }) => range && spread === range[1] / 2 - range[0] / 2),
  };
  const weights = table.flatMap((column) => ("weight" in column ? [[column.name, column.weight]] : []));
  const [text] = texts.values();
  return {
    scale: (Object.keys(scales) as (keyof typeof scales)[]).find((name) => scales[name]) ?? "standard",
    scaleTarget: false,
    missing: spelling.missing,
    notMissing: spelling.notMissing,
    text: text && textOptionsOf(text),
    weights: weights.length > 0 ? Object.fromEntries(weights) : undefined,
    contrasts: contrasts.map(({ columns, weight }) => ({ columns, weight })),
    trend: !quantities.some(({ trend }) => trend === false),
  };
}

/** The rarest term that was kept gives `minCount`. */
function textOptionsOf(encoding: TextEncoding): TextVectorizerOptions {
  const { lowercase, fold = false, sublinear, vocabularies } = encoding.toJSON() as unknown as TextState;
  const [{ terms, frequencies, width, unit }] = vocabularies;
  const words = vocabularies.find((own) => own.unit === "words");
  const counts = vocabularies.flatMap((own) => own.frequencies ?? []);
  return {
    lowercase,
    fold,
    sublinear,
    analyzer: vocabularies.length > 1 ? "both" : unit,
    wordNgrams: words?.ngrams,
    charNgrams: vocabularies.find((own) => own.unit === "chars")?.ngrams,
    stopWords: words?.stopWords,
    idf: frequencies !== null,
    ...(terms ? { minCount: frequencies ? counts.reduce((a, b) => Math.min(a, b)) : undefined } : { hashing: width }),
  };
}
