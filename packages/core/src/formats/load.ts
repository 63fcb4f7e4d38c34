// Reads the model format. Nothing is trusted, and nothing is evaluated.

import { readSteps } from "@svm/features/internal";
import { readKernelData } from "@svm/kernels/internal";
import {
  BOOLEAN,
  CsrMatrix,
  describe,
  isRecord,
  largestMagnitude,
  type Matrix,
  oneOf,
  type Precision,
  SvmError,
} from "@svm/linalg";
import { Field } from "@svm/linalg/internal";
import { fingerprint, type KernelFunction, type ModelKernel } from "../models/custom-kernel.js";
import { IMPORTED_REPORT } from "../models/report.js";
import { FORMAT, VERSION } from "../models/save.js";
import type { AnyState, ClassifierState, LibsvmHeader, LinearForm, ModelKind, ModelState } from "../models/state.js";
import { compareLabels, isLabel, type Label } from "../multiclass/labels.js";
import { pairCount } from "../multiclass/pairs.js";
import { restCount } from "../multiclass/rest.js";
import { readBytes } from "./load-bytes.js";
import { readIntervals } from "./load-intervals.js";
import { readLibsvmHeader } from "./load-libsvm-header.js";
import { MachineReader, readReport } from "./load-machines.js";

export function readModel(saved: unknown, kernelFunction: KernelFunction | undefined): AnyState {
  // `instanceof` would miss a buffer from another realm, as in a test runner's sandbox.
  const isBytes = typeof (saved as ArrayBuffer | null)?.byteLength === "number";
  const parsed = isBytes
    ? readBytes(saved as ArrayBuffer, parseJson)
    : typeof saved === "string"
      ? parseJson(saved)
      : saved;
  const root = new Field(checkHeader(parsed), "model");
  const kind = root.get("kind").as<ModelKind>(oneOf("classifier", "regressor", "one-class", "multi-label"));
  if (kind === "multi-label") {
    const labels = readClasses(root.get("classes"), 1);
    return { ...readState(root, labels.length, kernelFunction, undefined), kind, classes: labels };
  }
  const header = root.get("libsvm");
  const classes = kind === "classifier" ? readClasses(root.get("classes"), header.value ? 1 : 2) : [];
  const libsvm = header.value === undefined ? undefined : readLibsvmHeader(header, kind, classes);
  if (kind === "regressor" && root.get("intervals").value !== undefined) {
    const state = readState(root, 1, kernelFunction, libsvm);
    const intervals = readIntervals(root.get("intervals"), state.columns, (difficulty) => ({
      ...readState(difficulty, 1, undefined, undefined),
      kind,
    }));
    return { ...state, kind, intervals };
  }
  if (kind !== "classifier") return { ...readState(root, 1, kernelFunction, libsvm), kind };
  const count = (root.get("linear").value === null ? pairCount : restCount)(classes.length);
  return {
    ...readState(root, count, kernelFunction, libsvm),
    kind,
    classes,
    ...readThreshold(root.get("threshold"), classes),
  };
}

function readThreshold(field: Field, classes: readonly Label[]): Pick<ClassifierState, "threshold"> {
  if (field.value === undefined) return {};
  const accepts = (label: unknown): boolean => classes.length === 2 && classes.includes(label as Label);
  const positive = field.get("positive").as<Label>({ expected: "one of two classes", accepts });
  return { threshold: { decision: field.get("decision").number(), positive } };
}

export function parseJson(text: string): unknown {
  const json = text.trim();
  try {
    return JSON.parse(json);
  } catch (error) {
    const cause = !json.startsWith("{")
      ? `is ${json === "" ? "empty" : `not JSON: it starts with ${describe(json)}`}`
      : `is cut off or damaged (${(error as Error).message})`;
    const remedy = json.startsWith("svm_type")
      ? "For a LIBSVM model, use fromLibsvmModel."
      : "Give the whole text that JSON.stringify(model) wrote.";
    throw new SvmError("INVALID_MODEL", `The model ${cause}. ${remedy}`);
  }
}

function checkHeader(given: unknown): unknown {
  if (!isRecord(given) || given.format !== FORMAT) {
    const remedy = "Give what JSON.stringify(model) or toBytes(model) wrote.";
    throw new SvmError("INVALID_MODEL", `This is not a saved model: it lacks "format": "${FORMAT}". ${remedy}`);
  }
  if (!Number.isInteger(given.version) || Number(given.version) < 1 || Number(given.version) > VERSION) {
    const found = `The model has format version ${describe(given.version)}, and this release reads up to version ${VERSION}`;
    throw new SvmError("INVALID_MODEL", `${found}. Upgrade @svm/core.`);
  }
  return given;
}

export function readClasses(field: Field, fewest: number = 2): Label[] {
  const classes = field.items().map((item) => item.as<Label>({ expected: "a label", accepts: isLabel }));
  const follows = (label: Label, k: number): boolean =>
    k === 0 || (typeof label === typeof classes[0] && compareLabels(classes[k - 1], label) < 0);
  if (classes.length < fewest || !classes.every(follows))
    throw field.refuse("must be two or more sorted labels of one type.");
  return classes;
}

function readState(
  root: Field,
  machineCount: number,
  kernelFunction: KernelFunction | undefined,
  libsvm: LibsvmHeader | undefined,
): ModelState {
  const columns = root.get("columns").size();
  const trainingRows = root.get("trainingRows").size();
  const supportIndices = root.get("supportIndices").rising(trainingRows);
  const stored = root.get("supportVectors").matrix(supportIndices.length, columns);
  // A dense matrix costs memory by its width, and without rows nothing in the text bounds that.
  const supportVectors = stored.rows === 0 && columns > 2 ** 20 ? new CsrMatrix(0, columns, [0], [], []) : stored;
  const [linear, weights] = [root.get("linear"), root.get("rowWeights")];
  if (linear.value !== null) root.get("kernel").get("type").as(oneOf("linear"));
  if (linear.value !== null && libsvm) throw linear.refuse("must be null in a model from a LIBSVM file.");
  const kernel = readKernel(root.get("kernel"), supportVectors, kernelFunction);
  const precision = root.get("precision").as<Precision>(oneOf("f32", "f64"));
  const training = {
    trainingRows,
    supportIndices,
    rowWeights: weights.value === null ? null : weights.numbers(trainingRows),
  };
  const onnx =
    libsvm || root.get("onnx").value === undefined
      ? undefined
      : { byVotes: root.get("onnx").get("byVotes").as<boolean>(BOOLEAN) };
  const base = {
    columns,
    zeroBased: root.get("zeroBased").orNull<boolean>(BOOLEAN),
    steps: readSteps(root.get("steps"), columns),
    report: libsvm ? IMPORTED_REPORT : onnx ? { ...IMPORTED_REPORT, solver: "onnx" } : readReport(root.get("report")),
  };
  const reader = new MachineReader(root.get("machines"), machineCount, supportIndices.length);

  if (libsvm) {
    const imported = { ...base, libsvm, trainingRows, supportIndices, machines: reader.kernelMachines() };
    return kernel.type === "precomputed"
      ? { type: "libsvm-precomputed", ...imported, kernel }
      : { type: "libsvm", ...imported, kernel, supportVectors };
  }
  if (onnx) {
    if (kernel.type === "precomputed") throw root.get("kernel").refuse("cannot be precomputed.");
    const imported = { ...base, onnx, trainingRows };
    if (linear.value === null)
      return { type: "onnx", ...imported, supportIndices, kernel, supportVectors, machines: reader.kernelMachines() };
    const form = { columns: linear.get("columns").rising(columns) };
    const machines = reader.importedHyperplanes(form.columns.length);
    return { type: "onnx-linear", ...imported, kernel: { type: "linear" }, form, machines };
  }
  if (linear.value === null) {
    const lacksRows = root.get("lacksRows").value !== undefined && root.get("lacksRows").as<boolean>(BOOLEAN);
    const fitted = { ...base, ...training, lacksRows, precision, machines: reader.fittedKernelMachines() };
    return kernel.type === "precomputed"
      ? { type: "precomputed", ...fitted, kernel }
      : { type: "kernel", ...fitted, kernel, supportVectors };
  }
  const form = readLinearForm(linear, columns);
  const common = { ...base, kernel: { type: "linear" } as const, form };
  return linear.get("hasDual").as(BOOLEAN)
    ? { type: "linear-dual", ...common, ...training, machines: reader.dualHyperplanes(form.columns.length) }
    : { type: "linear-primal", ...common, trainingRows, machines: reader.hyperplanes(form.columns.length) };
}

function readKernel(field: Field, vectors: Matrix, evaluate: KernelFunction | undefined): ModelKernel {
  const type = field.get("type").text();
  if (type !== "function") {
    if (evaluate)
      throw new SvmError(
        "INVALID_OPTION",
        `loadModel was given a kernel function, but the model's kernel is ${describe(type)}.`,
      );
    return type === "precomputed" ? { type } : readKernelData(field);
  }
  if (typeof evaluate !== "function") {
    throw new SvmError(
      "INVALID_KERNEL",
      "The model's kernel is a function, which cannot be saved. Pass it again: loadModel(saved, { kernel }).",
    );
  }
  const given = fingerprint(evaluate, vectors);
  const saved = field.get("fingerprint").numbers(given.length);
  const bad = saved.findIndex((value, k) => Math.abs(value - given[k]) > 1e-9 * largestMagnitude(saved));
  if (bad < 0) return { type, evaluate };
  throw new SvmError(
    "INVALID_KERNEL",
    `This is not the kernel function that the model was fitted with: it gives ${given[bad]} where that gave ${saved[bad]}.`,
  );
}

function readLinearForm(field: Field, width: number): LinearForm {
  return {
    columns: field.get("columns").rising(width),
    loss: field
      .get("loss")
      .as(oneOf("hinge", "squaredHinge", "log", "epsilonInsensitive", "squaredEpsilonInsensitive", "perceptron")),
    intercept: field.get("intercept").as(oneOf("free", "penalized", "none")),
    ...(field.get("penalty").value !== undefined && { penalty: field.get("penalty").as<"l1">(oneOf("l1")) }),
  };
}
