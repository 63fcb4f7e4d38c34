// The library's remedies name its options. Here they name flags.

import { type Diagnostic, formatMessage, type Remedy } from "@svm/linalg";
import { currentRun } from "../io.js";

/** Options whose flag is their own name in kebab case. */
const SAME_NAME = new Set(
  [
    "classWeight epochs epsilon gamma inputType kernel lambda loss maxIterations memoryMb nu precision probability solver timeLimit tol",
    "budget folds metric minAccuracy minPrecision minRecall positive rows target group floor scale scaleTarget ignore fill missing notMissing",
    "analyzer hashing minCount calibration coverage intervals compact vectors",
    "dateOrder decimal encoding header quotes separator sheet skipLines zeroBased",
  ].flatMap((names) => names.split(" ")),
);

const OTHER_NAME: Readonly<Record<string, string>> = {
  C: "-C",
  estimator: "--type",
  fitIntercept: "without --no-fit-intercept or --penalize-intercept",
  LinearSVC: "--type linear-svc",
  null: "leave its cell empty",
  numbers: "--numeric",
  OneClassSVM: "--type one-class",
  "openGpu({ memoryMb })": "--gpu-memory-mb",
  orderBy: "--time",
  parseArff: "--format arff",
  parseJsonl: "--format jsonl",
  parseLibsvm: "--format libsvm",
  parseLibsvmStream: "--type sgd --stream",
  permutationImportance: "svm evaluate --importance",
  runWorker: "svm worker --redis URL",
  search: "svm tune",
  StandardScaler: "--scale standard",
  SVC: "--type svc",
  text: "--categorical",
  toBytes: "--to safetensors",
  types: "--numeric or --categorical, or --text for its words",
};

/** `svm libsvm` has LIBSVM's flags, and no others. */
const LIBSVM_NAME: Readonly<Record<string, string>> = {
  C: "-c",
  epsilon: "-p",
  gamma: "-g",
  kernel: "-t",
  memoryMb: "-m",
  nu: "-n",
  OneClassSVM: "-s 2",
  probability: "-b 1",
  StandardScaler: "svm libsvm scale",
  SVC: "-s 0",
  tol: "-e",
};

export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** The flag and its value, as they could be typed into a shell. */
function nameOption(option: string, value: Remedy["value"]): string | undefined {
  if (option === "estimator" && value === "SVR") return "--type svr";
  const flag = SAME_NAME.has(option) ? flagOf(option) : new Map(Object.entries(OTHER_NAME)).get(option);
  if (flag === undefined || value === undefined || value === true) return flag;
  if (value === false) return flag.replace("--", "--no-");
  const text = /^[\w.,+-]+$/.test(`${value}`) ? `${value}` : `'${`${value}`.replaceAll("'", "'\\''")}'`;
  return `${flag}${text.startsWith("-") ? "=" : " "}${text}`;
}

export function withFlags(diagnostic: Diagnostic): string {
  const isLibsvm = currentRun().argv[0] === "libsvm";
  return formatMessage(diagnostic, isLibsvm ? (option) => LIBSVM_NAME[option] : nameOption);
}
