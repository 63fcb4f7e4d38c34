// From a model to a LIBSVM file on which `svm-predict` answers as the model does.

import {
  CsrMatrix,
  checkOptions,
  FUNCTION,
  forEachRow,
  oneOf,
  type Rule,
  range,
  SvmError,
  type Warning,
  warning,
} from "@svm/linalg";
import type { FittedModel } from "../../models/fitted-model.js";
import { checkModel } from "../../models/fitted-model.js";
import type { Model } from "../../models/model.js";
import { BOUNDARY_ROUNDING } from "../../models/one-class.js";
import { pairPlace } from "../../multiclass/pairs.js";
import type { Sigmoid } from "../../probability/sigmoid.js";
import type { ClassifierState, DecisionState, LibsvmHeader, ModelState } from "../../state/state.js";
import { LIBSVM_KINDS } from "../load-libsvm-header.js";
import { exportable } from "./exportable.js";
import { coefficientPlace, type LibsvmFile } from "./file.js";
import { printFile } from "./print.js";

/** The part of a file that holds the machines. `rows` has the model's support vector for each line. */
type FileMachines = Omit<LibsvmFile, "svmType" | "kernel" | "vectors"> & { readonly rows: Int32Array };

/**
 * The text of a LIBSVM model file. `header` gives what the model cannot tell: that it is a ν model, the probability
 * parameters of a regression or a one-class model, or an order of labels, which then breaks ties in LIBSVM's way.
 * `onWarning` is told of intervals or a cut-off for sure rows, which the file lacks.
 */
export function toLibsvmModel(
  model: Model,
  header: Partial<LibsvmHeader> = {},
  options: { readonly onWarning?: (warning: Warning) => void } = {},
): string {
  const { onWarning } = checkOptions<typeof options>("toLibsvmModel", options, { onWarning: FUNCTION });
  const { state } = checkModel<FittedModel>(model);
  if (state.kind === "multi-label")
    throw new SvmError("NOT_AVAILABLE", "A LIBSVM model file cannot hold a multi-label model. Keep it as JSON.");
  const exported = exportable(state);
  const given = { ...model.libsvm, ...checkHeader(header, state) };
  const parameters = given.probabilityParameters ?? undefined;
  const { rows, ...machines } =
    state.kind === "classifier"
      ? pairMachines(state, exported, given.labels, !!parameters)
      : onlyMachine(state, exported, parameters);
  const leftOut =
    (state.kind === "regressor" && state.intervals && "prediction intervals") ||
    (state.kind === "classifier" && state.sure && "cut-off for sure rows");
  if (leftOut) onWarning?.(warning("LEFT_OUT", `The LIBSVM file has the model's predictions, but not its ${leftOut}.`));
  const svmType = given.svmType ?? LIBSVM_KINDS[state.kind].types[0];
  return printFile({ svmType, kernel: state.kernel, ...machines, vectors: vectorsOf(exported, state.zeroBased, rows) });
}

function checkHeader(
  header: Partial<LibsvmHeader>,
  state: Exclude<ModelState, { kind: "multi-label" }>,
): Partial<LibsvmHeader> {
  const { types, parameters } = LIBSVM_KINDS[state.kind];
  const classes = state.kind === "classifier" ? state.classes : [];
  const labels: Rule = {
    expected: "the model's classes, in any order",
    accepts: (value) =>
      Array.isArray(value) && value.length === classes.length && classes.every((label) => value.includes(label)),
  };
  const probabilityParameters: Rule = {
    expected: `null, or an array of ${parameters} finite numbers`,
    accepts: (value) =>
      value === null || (Array.isArray(value) && value.length === parameters && [...value].every(Number.isFinite)),
  };
  return checkOptions("toLibsvmModel", header, { svmType: oneOf(...types), labels, probabilityParameters });
}

/** The next float64 down. LIBSVM tests sum − rho > 0, which with this for rho is the test sum − rho ≥ 0. */
function justBelow(value: number): number {
  if (value === 0) return -Number.MIN_VALUE;
  const floats = Float64Array.of(value);
  new BigInt64Array(floats.buffer)[0] += value > 0 ? -1n : 1n;
  return floats[0];
}

function onlyMachine(
  state: ModelState,
  { machines }: DecisionState,
  parameters: readonly number[] | undefined,
): FileMachines {
  const [{ support, coef, intercept }] = machines;
  const isBoundaryInside = state.kind === "one-class" && state.origin.type !== "libsvm";
  return {
    labels: [],
    classSizes: [],
    rho: [isBoundaryInside ? justBelow(-intercept - BOUNDARY_ROUNDING * Math.abs(intercept)) : 0 - intercept],
    ...(state.kind === "one-class" ? { densityMarks: parameters } : { probA: parameters }),
    coefficients: Array.from(coef, (value) => [value]),
    rows: support,
  };
}

/**
 * LIBSVM gives a tie of votes or probabilities to the first label, but a decision of 0 to the later one. Our models give
 * all to the first class. Two classes that vote agree when reversed; otherwise they stay sorted and rho is nudged.
 */
function pairMachines(
  state: ClassifierState,
  { machines }: DecisionState,
  order: readonly number[] | undefined,
  hasParameters: boolean,
): FileMachines {
  const classes = state.classes as readonly number[];
  const hasSigmoids = classes.length > 1 ? machines.fields.sigmoid !== null : hasParameters;
  const labels = order ?? (classes.length === 2 && !hasSigmoids ? classes.toReversed() : classes);
  const isNudged = !order && labels === classes;
  const codes = labels.map((label) => classes.indexOf(label));
  // For each class, its lines by support vector. A coefficient's sign tells the class, as it is αy.
  const groups = labels.map(() => new Map<number, Float64Array>());
  const rho: number[] = [];
  const probA: number[] = [];
  const probB: number[] = [];
  for (let first = 0; first < labels.length; first++) {
    for (let second = first + 1; second < labels.length; second++) {
      const { support, coef, intercept, sigmoid } = machines.at(pairPlace(codes[first], codes[second], codes.length));
      const sign = codes[first] > codes[second] ? 1 : -1;
      for (const [k, row] of support.entries()) {
        const [own, other] = sign * coef[k] > 0 ? [first, second] : [second, first];
        // αy is −0 where the vector's class is the negative one.
        const line = groups[own].get(row) ?? new Float64Array(labels.length - 1).fill(-0, 0, own);
        line[coefficientPlace(own, other)] = sign * coef[k];
        groups[own].set(row, line);
      }
      rho.push(isNudged ? justBelow(intercept) : 0 - sign * intercept);
      if (!hasSigmoids) continue;
      probA.push(0 - (sigmoid as Sigmoid).slope);
      probB.push(0 - sign * (sigmoid as Sigmoid).offset);
    }
  }
  const lines = groups.flatMap((group) => [...group].sort(([a], [b]) => a - b));
  return {
    labels,
    classSizes: groups.map((group) => group.size),
    rho,
    ...(hasSigmoids && { probA, probB }),
    coefficients: lines.map(([, coefficients]) => coefficients),
    rows: Int32Array.from(lines, ([row]) => row),
  };
}

function vectorsOf(exported: DecisionState, zeroBased: boolean | null, rows: Int32Array): CsrMatrix {
  if (exported.form !== "kernel") {
    const serials = Array.from(rows, (row) => exported.supportIndices[row] + 1);
    return new CsrMatrix(rows.length, 1, range(rows.length + 1), new Int32Array(rows.length), serials);
  }
  const { supportVectors } = exported;
  const base = zeroBased ? 0 : 1;
  const isSparse = supportVectors instanceof CsrMatrix;
  const ends: number[] = [];
  const indices: number[] = [];
  const values: number[] = [];
  let width = 1;
  const add = (_row: number, columns: Int32Array, entries: Float64Array): void => {
    for (let k = 0; k < entries.length; k++) {
      if (entries[k] === 0 && !isSparse) continue;
      indices.push(columns[k] + base);
      values.push(entries[k]);
      width = Math.max(width, columns[k] + base + 1);
    }
    ends.push(indices.length);
  };
  if (rows.length > 0) forEachRow(supportVectors, add, rows);
  // Only an index 0 can tell a reader that the indices count from 0.
  if (!zeroBased || rows.length === 0 || indices.includes(0))
    return new CsrMatrix(rows.length, width, [0, ...ends], indices, values);
  return new CsrMatrix(rows.length, width, [0, ...ends.map((end) => end + 1)], [0, ...indices], [0, ...values]);
}
