// Reads the model format. Nothing is trusted, and nothing is evaluated.

import { readSteps } from "@svm/features/internal";
import { readKernelData } from "@svm/kernels/internal";
import type { Rule } from "@svm/linalg";
import {
  BOOLEAN,
  CsrMatrix,
  checkOptions,
  describe,
  FINITE,
  FUNCTION,
  isRecord,
  largestMagnitude,
  type Matrix,
  oneOf,
  type Precision,
  SvmError,
} from "@svm/linalg";
import { Field } from "@svm/linalg/internal";
import type { Label } from "@svm/metrics";
import { compareLabels, isLabel, LABEL } from "@svm/metrics/internal";
import type { AnyModel, Model } from "../models/model.js";
import { createModel } from "../models/model.js";
import { pairCount } from "../multiclass/pairs.js";
import { restCount } from "../multiclass/rest.js";
import type { RuntimeOptions } from "../runtime/runtime.js";
import { RUNTIME_RULES, runtimeSource } from "../runtime/runtime.js";
import type { KernelFunction, ModelKernel } from "../state/custom-kernel.js";
import { fingerprint } from "../state/custom-kernel.js";
import { IMPORTED_REPORT } from "../state/report.js";
import { FORMAT, VERSION } from "../state/saved-form.js";
import type { DecisionState, LinearObjective, ModelKind, ModelState, Origin, RegressorState } from "../state/state.js";
import { FITTED, LOSSES } from "../state/state.js";
import type { Threshold } from "../state/threshold.js";
import { readBytes } from "./load-bytes.js";
import { readIntervals } from "./load-intervals.js";
import { readLibsvmHeader } from "./load-libsvm-header.js";
import { readMachines, readReport, readSigmoid } from "./load-machines.js";
import { readProfile, readSettings, readSureness } from "./load-service.js";

/** For `loadModel`. */
export interface LoadOptions extends RuntimeOptions {
  /** For a model that was fitted with a function kernel: that function. */
  readonly kernel?: KernelFunction;
}

/** Checks and opens what `toBytes(model)` wrote, or what `JSON.stringify(model)` wrote, as text, as bytes or parsed. */
export function loadModel<Loaded extends AnyModel = Model>(saved: string | object, options: LoadOptions = {}): Loaded {
  const { kernel, ...where } = checkOptions("loadModel", options, { kernel: FUNCTION, ...RUNTIME_RULES });
  return createModel(readState(new Field(checkHeader(parse(saved)), "model"), kernel), runtimeSource(where)) as Loaded;
}

function parse(saved: unknown): unknown {
  // `instanceof` would miss a buffer from another realm, as in a test runner's sandbox.
  if (typeof (saved as ArrayBuffer | null)?.byteLength === "number") return readBytes(saved as ArrayBuffer, parseJson);
  return typeof saved === "string" ? parseJson(saved) : saved;
}

function readState(root: Field, kernelFunction: KernelFunction | undefined): ModelState {
  const kind = root.get("kind").as<ModelKind>(oneOf("classifier", "regressor", "one-class", "multi-label"));
  const fewestClasses = kind === "multi-label" || root.get("libsvm").value ? 1 : 2;
  const classes =
    kind === "classifier" || kind === "multi-label" ? readClasses(root.get("classes"), fewestClasses) : [];
  const origin = readOrigin(root, kind, classes);
  const decisions = (count: number): DecisionState => readDecisions(root, origin, count, kernelFunction);
  const optional = <Value>(name: string, rule: Rule): Value | undefined =>
    root.get(name).value === undefined ? undefined : root.get(name).as<Value>(rule);
  const byDecision = optional<boolean>("byDecision", BOOLEAN);
  switch (kind) {
    case "multi-label":
      return { ...decisions(classes.length), kind, classes, byDecision };
    case "classifier": {
      const count = root.get("linear").value === null ? pairCount(classes.length) : restCount(classes.length);
      const threshold = readThreshold(root.get("threshold"), classes);
      const positive = optional<Label>("positive", oneOfTwo(classes));
      return {
        ...decisions(count),
        kind,
        classes,
        threshold,
        positive,
        byDecision,
        sure: readSureness(root.get("sure")),
      };
    }
    case "one-class":
      return { ...decisions(1), kind, positive: optional<Label>("positive", LABEL) };
    case "regressor": {
      const state = decisions(1);
      const intervals = root.get("intervals");
      const readDifficulty = (field: Field): RegressorState => ({
        ...readDecisions(field, FITTED, 1, undefined),
        kind,
      });
      return {
        ...state,
        kind,
        floor: optional<number>("floor", FINITE),
        intervals: intervals.value === undefined ? undefined : readIntervals(intervals, state.columns, readDifficulty),
      };
    }
  }
}

function readOrigin(root: Field, kind: ModelKind, classes: readonly Label[]): Origin {
  if (root.get("libsvm").value !== undefined && kind !== "multi-label")
    return { type: "libsvm", header: readLibsvmHeader(root.get("libsvm"), kind, classes) };
  const onnx = root.get("onnx");
  if (onnx.value === undefined) return FITTED;
  const byVotes = onnx.get("byVotes").as<boolean>(BOOLEAN);
  const sigmoids = onnx.get("classSigmoids");
  if (sigmoids.value === undefined) return { type: "onnx", byVotes };
  if (kind !== "classifier" || classes.length < 3 || root.get("linear").value !== null)
    throw sigmoids.refuse("are only for a kernel model of three or more classes.");
  return { type: "onnx", byVotes, classSigmoids: sigmoids.items(classes.length).map(readSigmoid) };
}

function oneOfTwo(classes: readonly Label[]): Rule {
  return {
    expected: "one of two classes",
    accepts: (label) => classes.length === 2 && classes.includes(label as Label),
  };
}

function readThreshold(field: Field, classes: readonly Label[]): Threshold | undefined {
  if (field.value === undefined) return undefined;
  const positive = field.get("positive").as<Label>(oneOfTwo(classes));
  return { decision: field.get("decision").number(), positive };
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
    throw new SvmError("INVALID_MODEL", `${found}. Upgrade the @svm packages.`);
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

function readDecisions(
  root: Field,
  origin: Origin,
  count: number,
  kernelFunction: KernelFunction | undefined,
): DecisionState {
  const columns = root.get("columns").size();
  const trainingRows = root.get("trainingRows").size();
  const supportIndices = root.get("supportIndices").rising(trainingRows);
  const stored = root.get("supportVectors").matrix(supportIndices.length, columns);
  // A dense matrix costs memory by its width, and without rows nothing in the text bounds that.
  const supportVectors = stored.rows === 0 && columns > 2 ** 20 ? new CsrMatrix(0, columns, [0], [], []) : stored;
  const linear = root.get("linear");
  if (linear.value !== null) root.get("kernel").get("type").as(oneOf("linear"));
  if (linear.value !== null && origin.type === "libsvm")
    throw linear.refuse("must be null in a model from a LIBSVM file.");
  const kernel = readKernel(root.get("kernel"), supportVectors, kernelFunction);
  if (kernel.type === "precomputed" && origin.type === "onnx")
    throw root.get("kernel").refuse("cannot be precomputed.");
  const weightColumns = linear.value === null ? undefined : linear.get("columns").rising(columns);
  const imported = origin.type === "fit" ? undefined : { ...IMPORTED_REPORT, solver: origin.type };
  const rowWeights = root.get("rowWeights");
  const lacksRows = root.get("lacksRows");
  const steps = readSteps(root.get("steps"), columns);
  const shared = {
    origin,
    steps,
    settings: readSettings(root.get("settings")),
    profile: readProfile(root.get("profile"), steps[0]?.inputWidth ?? columns),
    columns,
    zeroBased: root.get("zeroBased").orNull<boolean>(BOOLEAN),
    precision: root.get("precision").as<Precision>(oneOf("f32", "f64")),
    report: imported ?? readReport(root.get("report")),
    machines: readMachines(root.get("machines"), {
      count,
      vectors: supportIndices.length,
      width: weightColumns?.length,
      imported,
    }),
    trainingRows,
    rowWeights: rowWeights.value === null ? null : rowWeights.numbers(trainingRows),
    supportIndices,
    hasRows: !imported && (lacksRows.value === undefined || !lacksRows.as(BOOLEAN)),
  };
  if (weightColumns) {
    const hasRows = !imported && linear.get("hasDual").as<boolean>(BOOLEAN);
    const objective = imported ? null : readObjective(linear);
    return { ...shared, form: "linear", kernel: { type: "linear" }, weightColumns, objective, hasRows };
  }
  if (kernel.type === "precomputed") return { ...shared, form: "precomputed", kernel };
  return { ...shared, form: "kernel", kernel, supportVectors };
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

function readObjective(field: Field): LinearObjective {
  return {
    loss: field.get("loss").as(oneOf(...LOSSES)),
    intercept: field.get("intercept").as(oneOf("free", "penalized", "none")),
    ...(field.get("penalty").value !== undefined && { penalty: field.get("penalty").as<"l1">(oneOf("l1")) }),
  };
}
