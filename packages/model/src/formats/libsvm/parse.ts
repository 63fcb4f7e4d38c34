// Reads a model file's text. Each count in it is checked against the text before anything is allocated.

import { KERNEL_PARAMETERS } from "@svm/kernels/internal";
import { CsrMatrix, counted, describe, MAX_SIZE, numberRule, oneOf, type Rule, SvmError, sum } from "@svm/linalg";
import { pairCount } from "../../multiclass/pairs.js";
import type { ModelKernel } from "../../state/custom-kernel.js";
import type { SvmType } from "../../state/state.js";
import { LIBSVM_KINDS } from "../load-libsvm-header.js";
import { isLibsvmLabel, KERNELS, type LibsvmFile } from "./file.js";
import { type Line, linesOf } from "./line.js";

const HEADER_NAMES = [
  "svm_type",
  "kernel_type",
  "degree",
  "gamma",
  "coef0",
  "nr_class",
  "total_sv",
  "rho",
  "label",
  "probA",
  "probB",
  "prob_density_marks",
  "nr_sv",
  "SV",
];
const LABEL: Rule = { expected: "a 32-bit whole number", accepts: isLibsvmLabel };
const TWO = /* @__PURE__ */ numberRule("2 in a model that is not a classifier", (value) => value === 2);
const wholeFrom = (least: number): Rule =>
  numberRule(
    `a whole number from ${least} to ${MAX_SIZE - 1}`,
    (n) => Number.isInteger(n) && n >= least && n < MAX_SIZE,
  );
const FROM_ZERO = /* @__PURE__ */ wholeFrom(0);
const FROM_ONE = /* @__PURE__ */ wholeFrom(1);

export function parseFile(text: string, mayHaveIndexZero: boolean): LibsvmFile & { readonly mayBeCut: boolean } {
  const lines = linesOf(text);
  const header = headerOf(lines);
  const required = (name: string): Line => {
    const line = header.get(name);
    if (line) return line;
    throw required("SV").refuse(`the header ends without a ${name} line`);
  };
  const types = Object.values(LIBSVM_KINDS).flatMap((kind) => kind.types);
  const svmType = required("svm_type").choice(oneOf(...types)) as SvmType;
  const kernel = readKernel(required);
  const isClassifier = LIBSVM_KINDS.classifier.types.includes(svmType);
  const [classes] = required("nr_class").numbers(1, isClassifier ? FROM_ONE : TWO);
  const pairs = pairCount(classes);
  const rho = required("rho").numbers(pairs);

  const labels = isClassifier ? required("label").numbers(classes, LABEL) : [];
  if (new Set(labels).size < labels.length) throw required("label").refuse("a label is repeated");
  const [total] = required("total_sv").numbers(1, FROM_ZERO);
  const classSizes = isClassifier ? required("nr_sv").numbers(classes, FROM_ZERO) : [];
  if (isClassifier && sum(classSizes) !== total)
    throw required("nr_sv").refuse(`nr_sv adds up to ${sum(classSizes)}, but total_sv says ${total}`);
  const body = lines.slice(header.size);
  if (body.length !== total) {
    const cause = body.length < total ? ", so the file is cut off" : "";
    throw required("total_sv").refuse(
      `total_sv says ${total}, found ${counted(body.length, "support vector")}${cause}`,
    );
  }

  const hasSigmoids = isClassifier && (header.has("probA") || header.has("probB"));
  const [probA, probB] = ["probA", "probB"].map((name) =>
    (hasSigmoids ? required(name) : header.get(name))?.numbers(pairs),
  );
  const densityMarks = header.get("prob_density_marks")?.numbers(LIBSVM_KINDS["one-class"].parameters);
  const rows = readVectors(body, classes - 1, kernel.type === "precomputed", mayHaveIndexZero);
  const mayBeCut = total > 0 && !/[\r\n]/.test(text.slice(text.trimEnd().length));
  if (mayBeCut && (text.endsWith(".") || endsEarly(rows.vectors)))
    throw body[total - 1].refuse(
      "the file is cut off inside this line",
      "Copy it again. If it is whole, add a line end.",
    );
  return { svmType, kernel, labels, classSizes, rho, probA, probB, densityMarks, ...rows, mayBeCut };
}

/** Whether the last vector is empty where no other is, or stops before the index at which all the others stop. */
function endsEarly({ rows, indptr, indices }: CsrMatrix): boolean {
  const endOf = (row: number): number => (indptr[row + 1] > indptr[row] ? indices[indptr[row + 1] - 1] : -1);
  const last = endOf(rows - 1);
  const others = Array.from({ length: rows - 1 }, (_, row) => endOf(row));
  return others.every((end) => end > last && (last < 0 || (rows > 2 && end === others[0]))) && (rows > 1 || last < 0);
}

/** By name, up to and with the line "SV". */
function headerOf(lines: readonly Line[]): Map<string, Line> {
  if (lines.length === 0)
    throw new SvmError("INVALID_MODEL", "The LIBSVM model is empty. Give the whole text that svm-train wrote.");
  const header = new Map<string, Line>();
  for (const line of lines) {
    const [name] = line.words();
    if (name === "solver_type")
      throw line.refuse(
        "this is a LIBLINEAR model",
        "Only LIBSVM's can be read. Fit a LinearSVC or LinearSVR instead.",
      );
    if (header.size === 0 && name.startsWith("{")) throw line.refuse("this is JSON", "Use loadModel.");
    if (!HEADER_NAMES.includes(name))
      throw line.refuse(`${describe(name)} does not belong in the header`, "Give a model file that svm-train wrote.");
    if (header.has(name)) throw line.refuse(`this is a second ${name} line`);
    header.set(name, line);
    if (name !== "SV") continue;
    line.numbers(0);
    return header;
  }
  throw lines[lines.length - 1].refuse('the header is truncated: the file is cut off before the line "SV"');
}

function readKernel(required: (name: string) => Line): ModelKernel {
  const types = Object.keys(KERNELS) as (keyof typeof KERNELS)[];
  const names: string[] = types.map((type) => KERNELS[type].name);
  const type = types[names.indexOf(required("kernel_type").choice(oneOf(...names)))];
  if (type === "precomputed") return { type };
  const rules = Object.entries(KERNEL_PARAMETERS[type]);
  const parameters = rules.map(([name, rule]) => [name, required(name).numbers(1, rule)[0]]);
  return { type, ...Object.fromEntries(parameters) };
}

function readVectors(
  lines: readonly Line[],
  coefficientCount: number,
  isPrecomputed: boolean,
  mayHaveIndexZero: boolean,
): Pick<LibsvmFile, "coefficients" | "vectors"> {
  const indptr = [0];
  const indices: number[] = [];
  const values: number[] = [];
  let width = 0;
  const coefficients = lines.map((line) => {
    const words = line.words();
    const found = words.findLastIndex((word, k) => k < coefficientCount && !word.includes(":")) + 1;
    if (found < coefficientCount)
      throw line.refuse(`expected ${counted(coefficientCount, "coefficient")}, found ${found}`);
    const pairs = words.slice(coefficientCount);
    if (isPrecomputed && (pairs.length !== 1 || !pairs[0].startsWith("0:")))
      throw line.refuse("a precomputed kernel's support vector must be just 0:serial");
    let previous = -1;
    for (const pair of pairs) {
      const colon = pair.indexOf(":");
      if (colon < 0) throw line.refuse(`${describe(pair)} is not index:value`);
      const index = line.number("an index", pair.slice(0, colon), FROM_ZERO);
      if (index <= previous) throw line.refuse(`indices must rise, but ${index} follows ${previous}`);
      if (index === 0 && !mayHaveIndexZero && !isPrecomputed)
        throw line.refuse(
          "found index 0, but the indices were expected to count from 1",
          "Read the model as zero-based.",
        );
      const word = pair.slice(colon + 1);
      values.push(isPrecomputed ? line.number("a serial number", word, FROM_ONE) : line.number("a value", word));
      indices.push(index);
      previous = index;
    }
    width = Math.max(width, previous + 1);
    indptr.push(indices.length);
    return words.slice(0, coefficientCount).map((word) => line.number("a coefficient", word));
  });
  return { coefficients, vectors: new CsrMatrix(lines.length, width, indptr, indices, values) };
}
