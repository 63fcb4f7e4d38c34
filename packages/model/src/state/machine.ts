// A machine is one decision function of a model.

import type { Sigmoid } from "../probability/sigmoid.js";
import type { Report } from "./report.js";

/** The constants of the primal problem that a machine solves. A ν machine gives those of its equivalent C problem. */
export interface Primal {
  /** NaN, like `epsilon`, in a model from a file of another format. */
  readonly C: number;
  /** The tube's half width, for a regression. */
  readonly epsilon: number;
  /** What the coefficients add up to: 0, except in a one-class problem. */
  readonly total: number;
}

/** The dual coefficients that are not zero. */
export interface DualCoefficients {
  /** Positions among the model's support vectors, in ascending order. */
  readonly support: Int32Array;
  readonly coef: Float64Array;
}

/** f(x) = Σ coefᵢ K(xᵢ, x) + intercept, or in the linear form f(x) = w·x + intercept. */
export interface Machine extends DualCoefficients, Primal {
  /** Only in the linear form: w, by position in `weightColumns`. */
  readonly weights?: Float64Array;
  readonly intercept: number;
  /** ‖w‖², or `null` where it does not exist (an indefinite kernel) or was not computed. */
  readonly normSquared: number | null;
  /** `null` unless probabilities were calibrated. */
  readonly sigmoid: Sigmoid | null;
  readonly report: Report;
}

export const NO_COEFFICIENTS: DualCoefficients = { support: new Int32Array(0), coef: new Float64Array(0) };

const NUMBERS = [
  "intercept",
  "normSquared",
  "C",
  "epsilon",
  "total",
  "iterations",
  "primalObjective",
  "dualObjective",
  "dualityGap",
  "seconds",
] as const;
type NumberField = (typeof NUMBERS)[number];

/** In the order of `NUMBERS`. Reading them by name took as long as solving a small pair of classes. */
function writeNumbers({ intercept, normSquared, C, epsilon, total, report }: Machine, out: Float64Array): void {
  out[0] = intercept;
  out[1] = normSquared ?? NaN;
  out[2] = C;
  out[3] = epsilon;
  out[4] = total;
  out[5] = report.iterations;
  out[6] = report.primalObjective ?? NaN;
  out[7] = report.dualObjective ?? NaN;
  out[8] = report.dualityGap ?? NaN;
  out[9] = report.seconds;
}

/** Each field of all the machines in one list, with NaN for `null`. It is plain data, so a worker can send it. */
export interface MachineFields extends DualCoefficients, Readonly<Record<NumberField, Float64Array>> {
  /** Machine k has the entries of `support` and `coef` from `indptr[k]` up to `indptr[k + 1]`. */
  readonly indptr: Int32Array;
  /** A row for each machine. */
  readonly weights: Float64Array | null;
  readonly sigmoid: Readonly<Record<keyof Sigmoid, Float64Array>> | null;
  /** For all of a report but its figures. Machines that ended alike share one. */
  readonly outcomes: readonly Report[];
}

/** A model's machines. 1,000 classes have half a million, so they are stored by field, outside the JavaScript heap. */
export class Machines {
  readonly fields: MachineFields;

  constructor(fields: MachineFields) {
    this.fields = fields;
  }

  /** Either all of them have weights or none has, and the same goes for sigmoids. */
  static from(machines: Iterable<Machine>): Machines {
    const support = new GrowingList<Int32Array>(Int32Array);
    const coef = new GrowingList<Float64Array>(Float64Array);
    const weights = new GrowingList<Float64Array>(Float64Array);
    const numbers = new GrowingList<Float64Array>(Float64Array);
    const row = new Float64Array(NUMBERS.length);
    const slopes: number[] = [];
    const offsets: number[] = [];
    const indptr = [0];
    const outcomes: Report[] = [];
    const distinct: Report[] = [];
    let hasWeights = false;
    for (const machine of machines) {
      const { report, sigmoid } = machine;
      support.append(machine.support);
      indptr.push(coef.append(machine.coef));
      if (machine.weights) weights.append(machine.weights);
      hasWeights = machine.weights !== undefined;
      if (sigmoid) slopes.push(sigmoid.slope);
      if (sigmoid) offsets.push(sigmoid.offset);
      writeNumbers(machine, row);
      numbers.append(row);
      outcomes.push(sharedOutcome(report, distinct));
    }
    const table = numbers.toArray();
    const named = NUMBERS.map((name, field) => {
      const values = new Float64Array(outcomes.length);
      for (let k = 0; k < values.length; k++) values[k] = table[k * NUMBERS.length + field];
      return [name, values];
    });
    return new Machines({
      ...(Object.fromEntries(named) as Record<NumberField, Float64Array>),
      indptr: new Int32Array(indptr),
      support: support.toArray(),
      coef: coef.toArray(),
      weights: hasWeights ? weights.toArray() : null,
      sigmoid: slopes.length > 0 ? { slope: new Float64Array(slopes), offset: new Float64Array(offsets) } : null,
      outcomes,
    });
  }

  get length(): number {
    return this.fields.intercept.length;
  }

  /** Its arrays are views of the model's. */
  at(index: number): Machine {
    const { fields } = this;
    const { indptr, weights, sigmoid } = fields;
    const width = (weights?.length ?? 0) / this.length;
    const known = (values: Float64Array): number | null => (Number.isNaN(values[index]) ? null : values[index]);
    return {
      support: fields.support.subarray(indptr[index], indptr[index + 1]),
      coef: fields.coef.subarray(indptr[index], indptr[index + 1]),
      weights: weights?.subarray(index * width, (index + 1) * width),
      intercept: fields.intercept[index],
      normSquared: known(fields.normSquared),
      sigmoid: sigmoid && { slope: sigmoid.slope[index], offset: sigmoid.offset[index] },
      C: fields.C[index],
      epsilon: fields.epsilon[index],
      total: fields.total[index],
      report: {
        ...fields.outcomes[index],
        iterations: fields.iterations[index],
        primalObjective: known(fields.primalObjective),
        dualObjective: known(fields.dualObjective),
        dualityGap: known(fields.dualityGap),
        seconds: fields.seconds[index],
      },
    };
  }

  /** The machines that `change` makes of these. */
  map(change: (machine: Machine, index: number) => Machine): Machines {
    return Machines.from(generate(this.length, (index) => change(this.at(index), index)));
  }

  [Symbol.iterator](): Iterator<Machine> {
    return generate(this.length, (index) => this.at(index));
  }
}

/** Each machine's log-odds for one row, from its decisions. The machines must have sigmoids. */
export function logOddsOf({ fields }: Machines, decisions: Float64Array): Float64Array {
  const { slope, offset } = fields.sigmoid as NonNullable<MachineFields["sigmoid"]>;
  return decisions.map((decision, k) => slope[k] * decision + offset[k]);
}

/** A list that is made as it is read, and so is never held whole. */
export function* generate<Item>(count: number, itemAt: (index: number) => Item): Generator<Item> {
  for (let index = 0; index < count; index++) yield itemAt(index);
}

/** Few outcomes are common, so only the latest are searched. */
function sharedOutcome(report: Report, distinct: Report[]): Report {
  const { stopReason, converged, solver, backend, warnings } = report;
  const found = distinct.find(
    (other) =>
      other.stopReason === stopReason &&
      other.converged === converged &&
      other.solver === solver &&
      other.backend === backend &&
      other.warnings.length === warnings.length &&
      other.warnings.every(({ message }, k) => message === warnings[k].message),
  );
  if (!found && distinct.unshift(report) > 8) distinct.pop();
  return found ?? report;
}

class GrowingList<Values extends Int32Array | Float64Array> {
  readonly #Type: new (
    length: number,
  ) => Values;
  #values: Values;
  #length = 0;

  constructor(Type: new (length: number) => Values) {
    this.#Type = Type;
    this.#values = new Type(0);
  }

  /** Returns the new length. */
  append(more: Values): number {
    if (this.#length + more.length > this.#values.length) {
      const longer = new this.#Type(2 * this.#length + more.length);
      longer.set(this.#values);
      this.#values = longer;
    }
    // Most lists are a few values long, for which a loop is quicker than `set`.
    if (more.length > 32) this.#values.set(more, this.#length);
    else for (let k = 0; k < more.length; k++) this.#values[this.#length + k] = more[k];
    this.#length += more.length;
    return this.#length;
  }

  toArray(): Values {
    return this.#values.slice(0, this.#length) as Values;
  }
}
