import { BOOLEAN, COUNT, either, FINITE, NON_NEGATIVE, oneOf, POSITIVE, type Remedy, remedy } from "@svm/linalg";
import type { Field } from "@svm/linalg/internal";
import { copyData } from "@svm/linalg/internal";
import type {
  DualCoefficients,
  DualHyperplane,
  FittedKernelMachine,
  Hyperplane,
  KernelMachine,
  Machine,
} from "../models/machine.js";
import type { Report, Warning } from "../models/report.js";

/** Reads a saved model's `machines`, with a method for each type of machine. */
export class MachineReader {
  readonly #field: Field;
  readonly #count: number;
  readonly #vectors: number;

  constructor(field: Field, count: number, supportVectors: number) {
    this.#field = field;
    this.#count = count;
    this.#vectors = supportVectors;
  }

  kernelMachines(): KernelMachine[] {
    return this.#each((field) => this.#kernelMachine(field));
  }

  fittedKernelMachines(): FittedKernelMachine[] {
    return this.#each((field) => Object.assign(this.#kernelMachine(field), readFit(field)));
  }

  hyperplanes(width: number): Hyperplane[] {
    return this.#each((field) => readHyperplane(field, width));
  }

  importedHyperplanes(width: number): (Machine & Pick<Hyperplane, "weights">)[] {
    return this.#each((field) => ({ weights: field.get("weights").numbers(width), ...readMachine(field) }));
  }

  dualHyperplanes(width: number): DualHyperplane[] {
    return this.#each((field) => Object.assign(readHyperplane(field, width), this.#coefficients(field)));
  }

  #each<Read extends Machine>(read: (field: Field) => Read): Read[] {
    const machines = this.#field.items(this.#count).map(read);
    if (machines.every(({ sigmoid }) => !sigmoid === !machines[0].sigmoid)) return machines;
    throw this.#field.refuse("must all have a sigmoid, or none.");
  }

  #kernelMachine(field: Field): KernelMachine {
    const { support, coef } = this.#coefficients(field);
    const { intercept, normSquared, sigmoid } = readMachine(field);
    return { support, coef, intercept, normSquared, sigmoid, total: field.get("total").number() };
  }

  #coefficients(field: Field): DualCoefficients {
    const support = field.get("support").rising(this.#vectors);
    const coef = field.get("dualCoef").numbers(support.length);
    if (this.#count === 1 && support.length !== this.#vectors)
      throw this.#field.refuse("must use every support vector.");
    return { support, coef };
  }
}

function readMachine(field: Field): Machine {
  const sigmoid = field.get("sigmoid");
  return {
    intercept: field.get("intercept").number(),
    normSquared: field.get("normSquared").orNull(NON_NEGATIVE),
    sigmoid:
      sigmoid.value === null ? null : { slope: sigmoid.get("slope").number(), offset: sigmoid.get("offset").number() },
  };
}

function readHyperplane(field: Field, width: number): Hyperplane {
  return { weights: field.get("weights").numbers(width), ...readMachine(field), ...readFit(field) };
}

function readFit(field: Field): Pick<Hyperplane, "C" | "epsilon" | "report"> {
  return {
    C: Number(field.get("C").as(either(POSITIVE, oneOf("Infinity")))),
    epsilon: field.get("epsilon").as(NON_NEGATIVE),
    report: readReport(field.get("report")),
  };
}

export function readReport(field: Field): Report {
  const [backend, agreement, heldOut] = ["backend", "agreement", "heldOutAgreement"].map((name) => field.get(name));
  return {
    converged: field.get("converged").as(BOOLEAN),
    stopReason: field.get("stopReason").as(oneOf("converged", "maxIterations", "timeLimit", "precision", "endOfData")),
    solver: field.get("solver").text(),
    ...(backend.value !== undefined && {
      backend: backend.as<Report["backend"]>(oneOf("native", "wasm", "plain", "gpu")),
    }),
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
    const [code, message, remedies] = [item.get("code").text(), item.get("message").text(), item.get("remedies")];
    if (remedies.value === undefined) return { code, message };
    return { code, message, finding: item.get("finding").text(), remedies: remedies.items().map(readRemedy) };
  });
}

function readRemedy(field: Field): Remedy {
  const [option, { value }] = [field.get("option"), field.get("value")];
  const name = option.value === undefined ? undefined : option.text();
  return remedy(field.get("advice").text(), name, copyData(value) as Remedy["value"]);
}
