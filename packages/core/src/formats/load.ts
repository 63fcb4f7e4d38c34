// Reads the model format. Nothing is trusted, and nothing is evaluated.

import { checkKernel } from "@svm/kernels/internal";
import { CsrMatrix, DenseMatrix, type Matrix, SvmError } from "@svm/linalg";
import { BOOLEAN, COUNT, describe, either, FINITE, isRecord, oneOf, POSITIVE } from "@svm/linalg/internal";
import type { AnyState } from "../models/model.js";
import type { Report } from "../models/report.js";
import type { Machine, ModelState } from "../models/state.js";
import { compareLabels, isLabel, type Label } from "../multiclass/labels.js";
import { pairCount } from "../multiclass/pairs.js";
import { Scaling } from "../preprocessing/scaling.js";
import { Field } from "./field.js";
import { FORMAT, VERSION } from "./save.js";

export function readModel(saved: unknown): AnyState {
  const root = new Field(checkHeader(typeof saved === "string" ? parseJson(saved) : saved), "model");
  const kind = root.get("kind").as<"classifier">(oneOf("classifier"));
  const classes = readClasses(root.get("classes"));
  return { ...readState(root, pairCount(classes.length)), kind, classes };
}

function parseJson(text: string): unknown {
  const json = text.trim();
  try {
    return JSON.parse(json);
  } catch (error) {
    const cause = !json.startsWith("{")
      ? `is ${json === "" ? "empty" : `not JSON: it starts with ${describe(json)}`}`
      : `is cut off or damaged (${(error as Error).message})`;
    throw new SvmError("INVALID_MODEL", `The model ${cause}. Give the whole text that JSON.stringify(model) wrote.`);
  }
}

function checkHeader(given: unknown): unknown {
  if (!isRecord(given) || given.format !== FORMAT) {
    const remedy = ArrayBuffer.isView(given)
      ? "Decode the bytes as UTF-8 first."
      : "Give what JSON.stringify(model) wrote.";
    throw new SvmError("INVALID_MODEL", `This is not a saved model: it lacks "format": "${FORMAT}". ${remedy}`);
  }
  if (given.version !== VERSION) {
    const found = `The model has format version ${describe(given.version)}, and this release reads version ${VERSION}`;
    throw new SvmError("INVALID_MODEL", `${found}. Upgrade @svm/core.`);
  }
  return given;
}

function readClasses(field: Field): Label[] {
  const classes = field.items().map((item) => item.as<Label>({ expected: "a label", accepts: isLabel }));
  const follows = (label: Label, k: number): boolean =>
    k === 0 || (typeof label === typeof classes[0] && compareLabels(classes[k - 1], label) < 0);
  if (classes.length < 2 || !classes.every(follows))
    throw field.refuse("must be two or more sorted labels of one type.");
  return classes;
}

function readState(root: Field, machineCount: number): ModelState {
  const columns = root.get("columns").size();
  const trainingRows = root.get("trainingRows").size();
  const supportIndices = root.get("supportIndices").rising(trainingRows);
  const machines = root
    .get("machines")
    .items(machineCount)
    .map((machine) => readMachine(machine, supportIndices.length));
  if (machineCount === 1 && machines[0].support.length !== supportIndices.length) {
    throw root.get("machines").refuse("must use every support vector.");
  }
  return {
    columns,
    trainingRows,
    zeroBased: root.get("zeroBased").orNull(BOOLEAN),
    steps: root
      .get("steps")
      .items()
      .map((step) => readScaling(step, columns)),
    kernel: root.get("kernel").checkedBy(() => checkKernel(root.get("kernel").value)),
    precision: root.get("precision").as(oneOf("f32", "f64")),
    supportIndices,
    supportVectors: readMatrix(root.get("supportVectors"), supportIndices.length, columns),
    machines,
    report: readReport(root.get("report")),
  };
}

function readMachine(field: Field, vectors: number): Machine {
  const support = field.get("support").rising(vectors);
  return {
    support,
    coef: field.get("dualCoef").numbers(support.length),
    intercept: field.get("intercept").number(),
    C: Number(field.get("C").as(either(POSITIVE, oneOf("Infinity")))),
    report: readReport(field.get("report")),
  };
}

function readMatrix(field: Field, rows: number, cols: number): Matrix {
  if (field.get("rows").size() !== rows || field.get("cols").size() !== cols)
    throw field.refuse(`must be ${rows}×${cols}.`);
  if (field.get("data").value !== undefined) return new DenseMatrix(rows, cols, field.get("data").numbers(rows * cols));
  const [indptr, indices, values] = ["indptr", "indices", "values"].map((name) => field.get(name).numbers());
  return field.checkedBy(() => new CsrMatrix(rows, cols, indptr, indices, values));
}

function readScaling(field: Field, width: number): Scaling {
  field.get("type").as(oneOf("scaling"));
  if (field.get("width").size() !== width) throw field.get("width").refuse(`must be ${width}.`);
  const columns = field.get("columns").rising(width);
  const [centres, spreads] = ["centres", "spreads"].map((name) => field.get(name).numbers(columns.length));
  if (!spreads.every((spread) => spread > 0)) throw field.get("spreads").refuse("must all be positive.");
  return new Scaling({ width, columns, centres, spreads }, []);
}

function readReport(field: Field): Report {
  return {
    converged: field.get("converged").as(BOOLEAN),
    stopReason: field.get("stopReason").as(oneOf("converged", "maxIterations", "timeLimit", "precision")),
    solver: field.get("solver").text(),
    iterations: field.get("iterations").value === 0 ? 0 : field.get("iterations").as(COUNT),
    primalObjective: field.get("primalObjective").orNull(FINITE),
    dualObjective: field.get("dualObjective").orNull(FINITE),
    dualityGap: field.get("dualityGap").orNull(FINITE),
    seconds: field.get("seconds").number(),
    warnings: field
      .get("warnings")
      .items()
      .map((item) => ({ code: item.get("code").text(), message: item.get("message").text() })),
  };
}
