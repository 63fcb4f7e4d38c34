import type { Warning } from "@svm/linalg";
import {
  BOOLEAN,
  COUNT,
  either,
  FINITE,
  isList,
  isRecord,
  NON_NEGATIVE,
  oneOf,
  POSITIVE,
  type Remedy,
  remedy,
} from "@svm/linalg";
import { copyData, Field } from "@svm/linalg/internal";
import type { Sigmoid } from "../probability/sigmoid.js";
import type { Machine } from "../state/machine.js";
import { generate, Machines } from "../state/machine.js";
import type { Report } from "../state/report.js";

/** What the rest of a saved model says of its machines. */
export interface MachineShape {
  readonly count: number;
  readonly vectors: number;
  /** Of the weights, in the linear form. */
  readonly width: number | undefined;
  /** What stands for the reports, which a model from another format lacks. */
  readonly imported: Report | undefined;
}

export function readMachines(field: Field, shape: MachineShape): Machines {
  const savedAt = isRecord(field.value) ? byField(field, shape.count) : listed(field, shape.count);
  const machines = Machines.from(generate(shape.count, (index) => readMachine(savedAt(index), shape)));
  const { sigmoid, support } = machines.fields;
  if (sigmoid && sigmoid.slope.length < shape.count) throw field.refuse("must all have a sigmoid, or none.");
  if (shape.count === 1 && support.length !== shape.vectors) throw field.refuse("must use every support vector.");
  return machines;
}

function listed(field: Field, count: number): (index: number) => Field {
  const items = field.items(count);
  return (index) => items[index];
}

/** The coefficients are one sparse matrix, and the weights a dense one. Any other field is a list, or one value for all. */
function byField(field: Field, count: number): (index: number) => Field {
  const indptr = field.get("indptr").numbers(count + 1);
  const [support, dualCoef] = ["support", "dualCoef"].map((name) => field.get(name).numbers(indptr[count]));
  const weights = field.get("weights").value === null ? null : field.get("weights").numbers();
  const width = Number(weights?.length) / count;
  if (indptr[0] !== 0 || indptr.some((at, k) => at < indptr[k - 1] || at % 1) || width % 1)
    throw field.refuse("is out of place.");
  const entry = (column: unknown, index: number, depth: number): unknown => {
    if (isList(column) && column.length === 1) return column[0];
    if (isList(column)) return column.length === count ? column[index] : undefined;
    if (!isRecord(column) || depth === 0) return column;
    const record: Record<string, unknown> = { ...column };
    for (const name in record) record[name] = entry(record[name], index, depth - 1);
    return record;
  };
  return (index) => {
    const machine = Object.assign(entry(field.value, index, 2) as object, {
      support: support.subarray(indptr[index], indptr[index + 1]),
      dualCoef: dualCoef.subarray(indptr[index], indptr[index + 1]),
      weights: weights?.subarray(index * width, (index + 1) * width),
    });
    return new Field(machine, `model.machines[${index}]`);
  };
}

const COST = either(POSITIVE, oneOf("Infinity"));

function readMachine(field: Field, { vectors, width, imported }: MachineShape): Machine {
  const support = field.get("support").rising(vectors);
  const sigmoid = field.get("sigmoid");
  return {
    support,
    coef: field.get("dualCoef").numbers(support.length),
    weights: width === undefined ? undefined : field.get("weights").numbers(width),
    intercept: field.get("intercept").number(),
    normSquared: field.get("normSquared").orNull(NON_NEGATIVE),
    sigmoid: sigmoid.value === null ? null : readSigmoid(sigmoid),
    C: imported ? NaN : Number(field.get("C").as(COST)),
    epsilon: imported ? NaN : field.get("epsilon").as(NON_NEGATIVE),
    total: field.get("total").number(),
    report: imported ?? readReport(field.get("report")),
  };
}

export function readSigmoid(field: Field): Sigmoid {
  return { slope: field.get("slope").number(), offset: field.get("offset").number() };
}

const STOP_REASON = oneOf("converged", "maxIterations", "timeLimit", "precision", "endOfData");
const BACKEND_NAME = oneOf("native", "wasm", "plain", "gpu");

export function readReport(field: Field): Report {
  const [backend, agreement, heldOut] = ["backend", "agreement", "heldOutAgreement"].map((name) => field.get(name));
  return {
    converged: field.get("converged").as(BOOLEAN),
    stopReason: field.get("stopReason").as(STOP_REASON),
    solver: field.get("solver").text(),
    ...(backend.value !== undefined &&
      backend.value !== null && { backend: backend.as<Report["backend"]>(BACKEND_NAME) }),
    iterations: field.get("iterations").value === 0 ? 0 : field.get("iterations").as(COUNT),
    primalObjective: field.get("primalObjective").orNull(FINITE),
    dualObjective: field.get("dualObjective").orNull(FINITE),
    dualityGap: field.get("dualityGap").orNull(FINITE),
    seconds: field.get("seconds").number(),
    ...(agreement.value !== undefined && { agreement: agreement.number() }),
    ...(heldOut.value !== undefined && { heldOutAgreement: heldOut.number() }),
    warnings: readWarnings(field.get("warnings")),
  };
}

function readWarnings(field: Field): Warning[] {
  return field.items().map((item) => {
    const code = item.get("code").text();
    const message = item.get("message").text();
    const remedies = item.get("remedies");
    if (remedies.value === undefined) return { code, message };
    return { code, message, finding: item.get("finding").text(), remedies: remedies.items().map(readRemedy) };
  });
}

function readRemedy(field: Field): Remedy {
  const option = field.get("option");
  const { value } = field.get("value");
  const name = option.value === undefined ? undefined : option.text();
  return remedy(field.get("advice").text(), name, copyData(value) as Remedy["value"]);
}
